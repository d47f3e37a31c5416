"""A running viewer, and a page on it as its user sees it."""

import http.client
import io
import json
import struct
from dataclasses import dataclass
from subprocess import Popen
from urllib.parse import urlsplit

import numpy as np
from PIL import Image
from playwright.sync_api import expect

RED, GREEN, BLUE = range(3)
PATIENCE = 120_000  # ms: graphics run in software, beside other tests

# Two corners hold a sheet of 9 x 9 vertices, and a ball passes under it.
SCENE = {
    "time": {"fps": 30, "frames": 12},
    "solver": {"drag": 3},
    "cloths": [
        {
            "sheet": {"size": 0.4, "spacing": 0.05},
            "translate": [0, 0.6, 0],
            "pins": [{"vertices": [0, 72]}],
        }
    ],
    "colliders": [
        {"shape": "plane"},
        {"shape": "sphere", "radius": 0.05, "mass": 1, "translate": [-0.2, 0.05, 0.2], "velocity": [1, 0, 0]},
    ],
}


def unpack(data):
    (length,) = struct.unpack_from("<I", data)
    packet = json.loads(data[4 : 4 + length])
    offset = 4 + length
    for name, kind, count in packet["arrays"]:
        packet[name] = np.frombuffer(data, {"float": "<f4", "int": "<i4"}[kind], count, offset)
        offset += 4 * count
    return packet


@dataclass
class Viewer:
    process: Popen
    url: str

    @property
    def port(self):
        return urlsplit(self.url).port

    def request(self, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE / 1000)
        try:
            connection.request("GET" if body is None else "POST", path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def packet(self, path, body=None):
        status, data = self.request(path, body)
        assert status == 200, data
        return unpack(data)

    def ask(self, **request):
        return self.packet("/live", json.dumps(request))

    def step(self, frames, **request):
        """The positions after that many more frames."""
        for _ in range(frames):
            frame = self.ask(frames=1, **request)
            assert frame["status"] == "ok"
        return frame["positions"].reshape(-1, 3)


def await_frame(page, index):
    expect(page.locator("#clock")).to_contain_text(f"frame {index},")


def picture(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    shot = page.screenshot(clip=page.locator("#canvas").bounding_box(), style="#legend { display: none }")
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), dtype=float)


def tinted(image, channel):
    """Where one channel is well above the others. The first dye is red; the second, and free bodies, are blue."""
    return image[..., channel] > 1.35 * np.delete(image, channel, axis=2).max(axis=2) + 5


def centre(mask):
    """x and y, with y downwards."""
    assert mask.any()
    return np.argwhere(mask).mean(axis=0)[::-1]


def drag(page, start, way, button="left"):
    page.mouse.move(*start)
    page.mouse.down(button=button)
    page.mouse.move(*np.add(start, way).tolist())
    page.mouse.up(button=button)
