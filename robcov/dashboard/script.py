"""What Streamlit runs when `robcov` serves the dashboard."""

from robcov.dashboard.shell import main

main()
