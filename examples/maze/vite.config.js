import bakesheet from "bakesheet/vite";

export default {
  plugins: [bakesheet()],
  // The game loads sheets/sheet.json as "sheet.json".
  publicDir: "sheets",
  base: "./",
};
