"""Saves each frame of the benchmark project, as drawn and for each team, into the folder that is named."""

import json
import sys
from pathlib import Path

import numpy
from PIL import Image

from pillow_pack import packed_rgb


def main(target: Path) -> None:
    colors = json.loads(Path("palette.json").read_bytes())
    ramps = {"base": {}} | colors["teams"]
    swaps = {
        name: [(slot, packed_rgb(color) ^ packed_rgb(colors["neutral"][slot])) for slot, color in ramp.items()]
        for name, ramp in ramps.items()
    }
    for name in ramps:
        (target / name).mkdir(parents=True)

    for path in sorted(Path("source").iterdir()):
        with Image.open(path) as art:
            drawn = numpy.array(art.convert("RGBA"))
        pixels = drawn.reshape(-1).view(numpy.uint32)
        pixels[pixels < 1 << 24] = 0
        rgb = pixels & 0xFFFFFF
        indexes = {slot: numpy.flatnonzero(rgb == packed_rgb(grey)) for slot, grey in colors["neutral"].items()}
        for name, swap in swaps.items():
            copy = pixels.copy()
            for slot, difference in swap:
                copy[indexes[slot]] ^= difference
            Image.fromarray(copy.view(numpy.uint8).reshape(drawn.shape)).save(target / name / path.name)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
