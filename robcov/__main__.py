from robcov.cli.main import main

raise SystemExit(main())
