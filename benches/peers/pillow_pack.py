"""Packs the benchmark project in the current folder with Pillow and NumPy, into the folder that is named."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
from PIL import Image


def packed_rgb(color: str) -> int:
    red, green, blue = bytes.fromhex(color.removeprefix("#"))
    return red | green << 8 | blue << 16


def main(target: Path) -> None:
    spec = json.loads(Path("bakesheet.json").read_bytes())
    colors = json.loads(Path("palette.json").read_bytes())
    (width, height), across = spec["cell"], spec["columns"]
    paths = sorted(Path("source").iterdir())
    down = (len(paths) + across - 1) // across

    canvas = numpy.zeros((down * height, across * width, 4), numpy.uint8)
    places = {}
    for number, path in enumerate(paths):
        row, column = divmod(number, across)
        left, top = column * width, row * height
        with Image.open(path) as art:
            canvas[top : top + height, left : left + width] = numpy.asarray(art.convert("RGBA"))
        places[path.stem] = {"x": left, "y": top, "w": width, "h": height}

    pixels = canvas.reshape(-1).view(numpy.uint32)
    pixels[pixels < 1 << 24] = 0
    rgb = pixels & 0xFFFFFF
    indexes = {slot: numpy.flatnonzero(rgb == packed_rgb(grey)) for slot, grey in colors["neutral"].items()}

    def save(suffix: str, ramp: dict[str, str]) -> None:
        copy = pixels.copy()
        for slot, color in ramp.items():
            copy[indexes[slot]] ^= packed_rgb(color) ^ packed_rgb(colors["neutral"][slot])
        Image.fromarray(copy.view(numpy.uint8).reshape(canvas.shape)).save(target / f"sheet{suffix}.png")

    target.mkdir(exist_ok=True)
    ramps = {"": {}} | {f".{team}": ramp for team, ramp in colors["teams"].items()}
    with ThreadPoolExecutor() as threads:
        list(threads.map(save, ramps, ramps.values()))
    (target / "sheet.json").write_text(json.dumps({"frames": places}, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
