#!/usr/bin/env python3
"""Django's command line."""

import sys

from campaign.hosting.cli import manage

if __name__ == "__main__":
    manage(sys.argv)
