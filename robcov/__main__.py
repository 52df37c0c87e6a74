from robcov.cli.main import script

raise SystemExit(script())
