"""The picture field, on the admin site's page of a scene."""

from playwright.sync_api import expect

from campaign.models import Scene
from tests.browser.network import first_of, holding
from tests.campaign.admin.admin_page import admin_url
from tests.pictures import png
from tests.seated import amend

HAND_OVER = """([how, bytes]) => {
  const data = new DataTransfer(), target = document.querySelector("[name=gm_text]");
  data.items.add(new File([new Uint8Array(bytes)], "picture"));
  const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  target.dispatchEvent(how === "paste" ? new ClipboardEvent(how, options) : new DragEvent(how, options));
}"""


def test_a_picture_is_picked_dropped_or_pasted_and_never_lost(open_page, owner, empty_d10):
    amend(scene := Scene(campaign=empty_d10, title="Docks"))
    page = open_page(owner)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(admin_url(scene, "change"))
    preview, field = page.get_by_alt_text("The chosen picture"), page.locator("[data-picture-field]")

    page.get_by_label("Choose a picture").set_input_files({"name": "a.gif", "mimeType": "image/gif", "buffer": png()})
    expect(preview).to_have_js_property("naturalWidth", 48)
    page.evaluate(HAND_OVER, ["drop", list(b"\0\0\0\x18ftypheic")])
    expect(field.get_by_role("alert")).to_contain_text("HEIC")
    page.reload()
    expect(preview).to_have_js_property("naturalWidth", 48)
    page.get_by_role("button", name="Remove the picture").press("Enter")
    expect(preview).to_be_hidden()
    expect(page.get_by_label("Choose a picture")).to_be_focused()

    held = holding(page, "**/upload/**")
    with page.expect_request("**/upload/**"):
        page.evaluate(HAND_OVER, ["paste", list(png(size=(30, 30)))])
    page.get_by_role("button", name="Save", exact=True).first.click()
    expect(field.get_by_role("status")).to_contain_text("Saving as soon as")
    first_of(page, held).continue_()
    expect(page.locator(".messagelist .success")).to_be_visible()
    assert Scene.objects.get().picture.width == 30
