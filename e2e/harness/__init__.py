"""What the browser tests stand on. The fixtures are in e2e/conftest.py."""
