// Puts the comment's pictures on a branch of their own, where only the repository's readers can see them.

import fs from "node:fs";
import path from "node:path";
import { PUSH_TRIES, Repository } from "./git.js";
import { Failure, repositoryUrl } from "./runner.js";

const BRANCH = "bakesheet-pictures";

/**
 * Gives Markdown that shows them. Each commit holds one run's pictures, and the links name that commit.
 * @param {import("./runner.js").Job} job @param {string[]} files
 */
export function publishPictures(job, files) {
  const home = repositoryUrl();
  // Not the checkout, whose attributes might turn the pictures into LFS pointers.
  const repository = new Repository(fs.mkdtempSync(path.join(job.scratch, "pictures.")), job);
  repository.git(["init"]);
  repository.git(["remote", "add", "origin", home]);
  // Numbers, so that no sheet's name gets into a link.
  const names = files.map((file, index) => `${index + 1}${path.extname(file)}`);
  files.forEach((file, index) => fs.copyFileSync(file, path.join(repository.top, names[index])));
  repository.git(["add", "--force", "."]);
  const commit = pushIndex(repository, `Pictures for pull request ${job.pull?.number} [skip ci]`);
  const images = names.map((name) => {
    const subject = name.endsWith(".gif") ? "An animation" : "Frames";
    return `![${subject}, before and after](${home}/blob/${commit}/${name}?raw=true)`;
  });
  return images.join(" ");
}

/**
 * Gives a commit of the branch that holds just what the index does.
 * @param {Repository} repository @param {string} message
 */
function pushIndex(repository, message) {
  const tree = repository.git(["write-tree"]);
  for (let tries = 0; tries < PUSH_TRIES; tries++) {
    const tip = repository.tipOf(BRANCH);
    if (tip) repository.fetch(tip, true);
    if (tip && repository.git(["rev-parse", `${tip}^{tree}`]) === tree) return tip;
    const commit = repository.git(["commit-tree", tree, "-m", message, ...(tip ? ["-p", tip] : [])]);
    repository.git(["update-ref", "HEAD", commit]);
    if (repository.push(BRANCH, tip)) return commit;
  }
  throw new Failure(`the branch ${BRANCH} moved ${PUSH_TRIES} times`);
}
