"""Give the page a file that it has asked for."""


def supply(page, wanted, name, content):
    """The field goes away once it has the right content."""
    field = page.get_by_test_id("stFileUploader").filter(has_text=f"It needs {wanted}")
    field.locator("input").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    field.wait_for(state="detached")
