"""The Streamlit pages: widgets in, calls down."""
