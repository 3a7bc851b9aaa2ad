"""What AT-SPI tells a screen reader.

It speaks the protocol itself, with many calls in flight: libatspi makes one at a time, and takes seconds for a window.
"""

import functools

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib  # noqa: E402

PREFIX = "org.a11y.atspi."
ROOT_PATH = "/org/a11y/atspi/accessible/root"
LEAVES = "page tab", "scroll bar", "label", "image"
ROWS_IN_SIGHT = 30
TIMEOUT_MS = 40000


@functools.cache
def bus():
    address, = Gio.bus_get_sync(Gio.BusType.SESSION).call_sync(
        "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress", None, None, 0, TIMEOUT_MS)
    flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
    return Gio.DBusConnection.new_for_address_sync(address, flags)


def ask(nodes, interface, method, parameters=None):
    """Returns each node's answer, or None where it has gone away."""
    answers = {}

    def take(connection, result, position):
        try:
            answers[position] = connection.call_finish(result).unpack()[0]
        except GLib.Error:
            answers[position] = None

    for position, node in enumerate(nodes):
        bus().call(node.owner, node.path, interface, method, parameters, None, 0, TIMEOUT_MS, None, take, position)
    while len(answers) < len(nodes):
        GLib.MainContext.default().iteration(True)
    return [answers[position] for position in range(len(nodes))]


def read(nodes, name):
    return ask(nodes, "org.freedesktop.DBus.Properties", "Get", GLib.Variant("(ss)", (PREFIX + "Accessible", name)))


def list_children(nodes):
    return [[Node(*child) for child in children or ()] for children in ask(nodes, PREFIX + "Accessible", "GetChildren")]


class Node:
    roles = {}

    def __init__(self, owner, path):
        self.owner, self.path = owner, path
        self.name = ""  # as it was when it was found
        self.children = []

    @property
    def role(self):
        return self.roles[self.owner, self.path]

    def get_name(self):
        return read([self], "Name")[0] or ""

    def get_description(self):
        return read([self], "Description")[0] or ""

    def get_parent(self):
        return Node(*read([self], "Parent")[0])

    def get_box(self):
        return ask([self], PREFIX + "Component", "GetExtents", GLib.Variant("(u)", [Atspi.CoordType.WINDOW]))[0]

    def activate(self):
        return ask([self], PREFIX + "Action", "DoAction", GLib.Variant("(i)", [0]))[0]

    def flatten(self):
        yield self
        for child in self.children:
            yield from child.flatten()


def walk(start):
    """Returns what is on screen within `start`, in the order that a screen reader would meet it."""
    level = [start]
    while level:
        new = [node for node in level if (node.owner, node.path) not in Node.roles]
        # GTK's releases differ on which buttons are toggles.
        for node, role in zip(new, ask(new, PREFIX + "Accessible", "GetRole")):
            Node.roles[node.owner, node.path] = Atspi.role_get_name(Atspi.Role(role or 0)).replace("toggle", "push")
        for node, name in zip(level, read(level, "Name")):
            node.name = name or ""
        parents = [node for node in level if node.role not in LEAVES]
        for node, children in zip(parents, list_children(parents)):
            node.children = children[:ROWS_IN_SIGHT] if node.role == "list" else children
        level = [child for node in parents for child in node.children]
    return list(start.flatten())


def find_application(pid):
    daemon = Node("org.freedesktop.DBus", "/org/freedesktop/DBus")
    for application in list_children([Node(PREFIX + "Registry", ROOT_PATH)])[0]:
        owner = GLib.Variant("(s)", [application.owner])
        if pid is None and application.get_name() == "emberline":
            return application
        if ask([daemon], daemon.owner, "GetConnectionUnixProcessID", owner) == [pid]:
            return application
    return None


def find_focused(nodes):
    """Returns the innermost of `nodes` that has the keyboard."""
    states = ask(nodes, PREFIX + "Accessible", "GetState")
    focused = [node for node, state in zip(nodes, states) if state and state[0] >> Atspi.StateType.FOCUSED & 1]
    return focused[-1] if focused else None
