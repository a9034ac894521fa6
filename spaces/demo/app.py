"""The demo as a Space. `stanceosaurus publish` puts the package beside this file."""

from stanceosaurus_hf.app.server import launch

if __name__ == "__main__":
    launch()
