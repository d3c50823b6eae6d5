"""For the pre-commit hook, which installs this folder with pip. It only asks for the wheel of this version."""

import re
from pathlib import Path

from setuptools import setup

MANIFEST = Path(__file__).with_name("Cargo.toml").read_text(encoding="utf-8")
VERSION: str = re.findall(r'^version = "(.+)"', MANIFEST, re.MULTILINE)[0]

setup(name="bakesheet-pre-commit", version=VERSION, install_requires=[f"bakesheet=={VERSION}"], packages=[])
