"""The entry point of action.yml."""

from hearsay.apps.action import action
from hearsay.apps.cli import main

if __name__ == "__main__":
    main(action)
