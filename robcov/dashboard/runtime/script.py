"""What Streamlit runs for each visitor of `robcov`."""

from robcov.dashboard import shell

shell.main()
