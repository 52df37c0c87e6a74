"""Give the page a file that it has asked for."""

from playwright.sync_api import expect


def supply(page, wanted, name, content):
    """The field goes away once it has the right content."""
    field = page.get_by_test_id("stFileUploader").filter(has_text=f"It needs {wanted}")
    field.locator("input").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    expect(field).to_have_count(0)
