"""Real Chromium, and what to ask of a page in it."""

from contextlib import contextmanager
from itertools import cycle, islice

from support.event import PASSWORD
from support.programs import need

PHONE, LAPTOP, HALL = ({"width": width, "height": height} for width, height in ((360, 740), (1366, 768), (1920, 1080)))
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
NAMESAKES = [("Sam Taylor", "Northfield Primary School East"), ("Sam Taylor", "Northfield Primary School West")]
LONG_EVENT = "The Greater Northfield and District Schools' Open Twelvz Up Championship of 2026"
LONG_NAMES = ("Alexandra Whitmore", "Bo Li", "Wolfeschlegelsteinhausenbergerdorff-Featherstonehaugh", "Émile Zola")

# Every visible text, card or row that reaches beyond the screen, its card or cell, or a box that clips it.
CLIPPED = """() => {
  const faults = [];
  function check(box, owner, what) {
    if (!box.width) return;
    for (let frame = owner; frame; frame = frame.parentElement) {
      const style = getComputedStyle(frame), isScreen = frame === document.documentElement;
      if (!isScreen && style.overflow === "visible" && !frame.matches(".card, td, th")) continue;
      const edge = isScreen ? new DOMRect(0, 0, innerWidth, innerHeight) : frame.getBoundingClientRect();
      const across = Math.max(edge.left - box.left, box.right - edge.right);
      const down = Math.max(edge.top - box.top, box.bottom - edge.bottom);
      if (across > 1 || (down > 1 && (!isScreen || frame.matches(".hall")))) return faults.push(what);
    }
  }
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [text, range] = [texts.currentNode, new Range()];
    range.selectNode(text);
    if (text.data.trim()) check(range.getBoundingClientRect(), text.parentElement, text.data);
  }
  for (const whole of document.querySelectorAll(".card, tr")) {
    check(whole.getBoundingClientRect(), whole.parentElement, whole.innerText);
  }
  return faults;
}"""

# Every visible text whose contrast with the colour behind it is under 3 to 1, as WCAG works that out.
FAINT = """() => {
  const channels = (colour) => colour.match(/[0-9.]+/g).map(Number);
  const linear = (value) => (value > 10 ? ((value / 255 + 0.055) / 1.055) ** 2.4 : value / 3295);
  const light = ([red, green, blue]) => 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05;
  function behind(owner) {
    const colour = channels(getComputedStyle(owner).backgroundColor);
    return colour[3] === 0 && owner.parentElement ? behind(owner.parentElement) : colour;
  }
  const hasText = (owner) => [...owner.childNodes].some((node) => node.data?.trim());
  const owners = [...document.querySelectorAll("main :not(svg *)")].filter((each) => each.checkVisibility());
  const contrast = (owner) => light(channels(getComputedStyle(owner).color)) / light(behind(owner));
  const isFaint = (owner) => hasText(owner) && contrast(owner) < 3 && contrast(owner) > 1 / 3;
  return owners.filter(isFaint).map((owner) => owner.innerText);
}"""


@contextmanager
def launched():
    from playwright.sync_api import sync_playwright

    path = need("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, "--use-fake-device-for-media-stream"])


@contextmanager
def watched_page(chromium, url):
    """A page at a phone's size, which must raise no error and fetch nothing from elsewhere."""
    faults, context = [], chromium.new_context(base_url=url, viewport=PHONE)
    context.set_default_timeout(60_000)
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    context.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
    yield context.new_page()
    context.close()
    assert not faults, faults


def sign_in(page, path="/referee"):
    page.request.post("/referee/login", form={"name": "Chief", "password": PASSWORD}, max_redirects=0)
    page.goto(path)


def with_others(page, *paths):
    """The page, and a further one at each address."""
    others = [page.context.new_page() for _ in paths]
    for other, path in zip(others, paths, strict=True):
        other.goto(path)
    return [page, *others]


def crowd(players):
    """Namesakes, and names from short to very long."""
    return [*NAMESAKES, *(f"{name} {number}" for number, name in enumerate(islice(cycle(LONG_NAMES), players - 2), 1))]


def clipped(page):
    page.evaluate("document.fonts.ready")
    return page.evaluate(CLIPPED)


def faint(page):
    return page.evaluate(FAINT)
