"""The toolbar for teaching: lessons, links, the QR code, presentation mode and saving figures."""

import socket
from collections.abc import Collection

import gradio as gr
import psutil
import segno

from nlp.ui.access import is_loopback
from nlp.ui.lessons import read_lessons
from nlp.ui.shell import Shell
from nlp.ui.views import drawn, to_view, view


def toolbar(shell: Shell) -> gr.HTML:
    @drawn
    def qr_code(address: object) -> object:
        shell.limits.check_question(str(address))
        return {"image": segno.make_qr(str(address)).svg_data_uri(border=3, light="#fff", omitsize=True)}

    @drawn
    def outside_address(_: object, request: gr.Request) -> object:
        """For a teacher who has the page open as 127.0.0.1, which no student's phone can reach."""
        local = request.client and is_loopback(request.client.host)
        return {"address": address_for_others(shell.blocks) if local else None}

    return view("classroom", server_functions=[qr_code, outside_address], elem_id="classroom")


def connect(shell: Shell, bar: gr.HTML, tabs: gr.Tabs, names: Collection[str]) -> None:
    """Call once every tab is built."""
    shell.links.connect(bar, tabs)
    bar.value = to_view(
        {"tabs": list(names), "controls": shell.links.described(), "lessons": read_lessons(names)}
    )


def address_for_others(blocks: gr.Blocks) -> str | None:
    if blocks.share_url or blocks.server_name != "0.0.0.0":
        return blocks.share_url
    working = psutil.net_if_stats()
    found = [
        each.address
        for card, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and card in working and working[card].isup
        if not each.address.startswith(("127.", "169.254."))
    ]
    # Docker's and other virtual networks are mostly in 172.16/12.
    found.sort(key=lambda address: address.startswith("172."))
    return f"http://{found[0]}:{blocks.server_port}/" if found else None
