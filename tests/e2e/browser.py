"""Headless Chromium."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.ui import Select
from servers import wait_until

FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
)


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS.split() + ["window-size=1360,900"] + ["no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(f"--{flag}")
        options.accept_insecure_certs = True  # The tests of TLS make their own.
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def text(self, selector="main"):
        return self.all(selector)[0].text

    def rows(self, table):
        script = (
            "return [...document.querySelectorAll(arguments[0])].map(r => [...r.cells].map(c => c.textContent.trim()))"
        )
        return self.driver.execute_script(script, f"table#{table} tbody tr")

    def open(self, url):
        self.driver.get(url)
        self.check()

    def texts(self, selector):
        return [element.text for element in self.all(selector)]

    def column(self, table, number):
        return [row[number] for row in self.rows(table)]

    def value(self, name):
        return self.all(f"main [name={name}]:not([type=hidden])")[0].get_property("value")

    def click(self, words, within="body"):
        """Follows the link, or presses the button, that starts so."""
        element = self.all(within)[0].find_element("xpath", f'.//*[self::a or self::button][starts-with(., "{words}")]')
        self.driver.execute_script("window.stale = true")
        element.click()
        wait_until(lambda: self.driver.execute_script("return !window.stale && document.readyState === 'complete'"))
        self.check()

    def sign_in(self, url, key):
        self.open(url)
        self.fill(token=key)
        self.click("Sign in")

    def fill(self, **values):
        for name, value in values.items():
            field = self.all(f"main [name={name}]:not([type=hidden])")[0]
            if field.tag_name == "select":
                Select(field).select_by_value(value)
            else:
                field.clear()
                field.send_keys(value)

    def check(self):
        """On every page: no script has failed or been blocked, users' text is still text, and charts are drawn."""
        errors = [each for each in self.driver.get_log("browser") if each["level"] == "SEVERE"]
        assert not [each for each in errors if "status of 4" not in each["message"]], errors
        assert self.all("main img, main b, main script, a[href^=javascript]") == [] and self.driver.title != "owned"
        assert self.driver.execute_script("return [...document.querySelectorAll('canvas')].every(Chart.getChart)")
        foreign = "return performance.getEntriesByType('resource').filter(r => !r.name.startsWith(location.origin))"
        assert self.driver.execute_script(foreign) == []
