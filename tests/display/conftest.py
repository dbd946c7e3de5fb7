"""One headless Chromium, with one page, for all the tests of a module."""

import csv
import io
import shutil
from urllib.parse import urlsplit

import pytest

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"),
    *("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
]
TIMEOUT = 30_000
DESKTOP = {"width": 1200, "height": 800}
PHONE = {"width": 390, "height": 720}

# What lies on top at an element's middle is the element: so it is on screen, and under no bar.
IS_IN_VIEW = """node => {
    const [box] = node.getClientRects();
    return node.contains(document.elementFromPoint(box.left + box.width / 2, box.top + Math.min(box.height / 2, 12)));
}"""
EDGES_OF_WORDS = """(root, words) => {
    const [walker, range] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), new Range()];
    while (!walker.nextNode().data.includes(words));
    range.setStart(walker.currentNode, walker.currentNode.data.indexOf(words));
    range.setEnd(walker.currentNode, range.startOffset + words.length);
    const { left, right, top, height } = range.getBoundingClientRect();
    return [left, right, top + height / 2];
}"""
BROKEN_WORDS = """root => {
    const [walker, range, broken] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), new Range(), []];
    while (walker.nextNode()) {
        for (const { 0: word, index } of walker.currentNode.data.matchAll(/[A-Za-z]+/g)) {
            range.setStart(walker.currentNode, index);
            range.setEnd(walker.currentNode, index + word.length);
            const boxes = [...range.getClientRects()];
            if (boxes.length > 1 || boxes[0]?.right > innerWidth) broken.push(word);
        }
    }
    return broken;
}"""


@pytest.fixture(scope="module")
def driver():
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    playwright.expect.set_options(timeout=TIMEOUT)
    with playwright.sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="module")
def shared_page(driver):
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        pytest.skip("there is no chromium on PATH")
    page = driver.chromium.launch(executable_path=executable, args=FLAGS).new_page()
    page.set_default_timeout(TIMEOUT)
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(error.stack))
    page.on("request", lambda sent: urlsplit(sent.url).hostname in (None, "127.0.0.1") or page.faults.append(sent.url))
    return page


@pytest.fixture
def page(shared_page):
    """It fails the test if a script breaks or if it asks for anything outside this machine."""
    shared_page.faults.clear()
    shared_page.goto("about:blank")
    shared_page.set_viewport_size(DESKTOP)
    yield shared_page
    assert shared_page.faults == []


@pytest.fixture
def phone(page):
    page.set_viewport_size(PHONE)
    return page


@pytest.fixture(scope="session")
def in_view():
    return lambda locator: locator.evaluate(IS_IN_VIEW)


@pytest.fixture(scope="session")
def broken_words():
    """Those that wrap in their middle, or run off the screen."""
    return lambda locator: locator.evaluate(BROKEN_WORDS)


@pytest.fixture
def download(page):
    def save(label):
        with page.expect_download() as started:
            page.get_by_text(label, exact=True).click()
        return started.value.path().read_bytes()

    return save


@pytest.fixture(scope="session")
def rows_of():
    return lambda content: list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.fixture(scope="session")
def select_words():
    """With the mouse, as a user does."""

    def drag(pane, words):
        pane.scroll_into_view_if_needed()
        left, right, height = pane.evaluate(EDGES_OF_WORDS, words)
        pane.page.mouse.move(left + 1, height)
        pane.page.mouse.down()
        pane.page.mouse.move(right - 1, height, steps=2)
        pane.page.mouse.up()

    return drag


@pytest.fixture(scope="session")
def cells():
    return lambda rows: rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.textContent))")
