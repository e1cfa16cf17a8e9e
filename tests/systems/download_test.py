"""What an archive from scripts/release holds, and what its program needs of the system."""
import re
import struct
import unittest

import harness
from harness import PROJECT


def text_at(data, start):
    return data[start : data.index(0, start)].decode()


def windows_libraries(data):
    (header,) = struct.unpack_from("<I", data, 0x3C)
    count, optional_bytes = struct.unpack_from("<H12xH", data, header + 6)
    table = header + 24 + optional_bytes
    sections = [struct.unpack_from("<12xIII", data, table + 40 * i) for i in range(count)]

    def in_file(address):
        return next(at + address - start for start, size, at in sections if 0 <= address - start < size)

    entry = in_file(*struct.unpack_from("<I", data, header + 24 + 120))
    while name := struct.unpack_from("<12xI", data, entry)[0]:
        yield text_at(data, in_file(name)).lower()
        entry += 20


def linux_libraries(data):
    table, count = struct.unpack_from("<Q12xH", data, 0x28)
    sections = [struct.unpack_from("<4xI16xQQI", data, table + 64 * i) for i in range(count)]
    dynamic, needed = 6, 1
    start, size, names = next(section[1:] for section in sections if section[0] == dynamic)
    for tag, value in struct.iter_unpack("<qQ", data[start : start + size]):
        if tag == needed:
            yield text_at(data, sections[names][1] + value)


class Download(unittest.TestCase):
    def setUp(self):
        self.top = harness.program.download

    def test_it_has_the_players_the_examples_and_a_manual_whose_links_work(self):
        for file in ("players/vat_core.glsl", "examples/vase.json", "examples/models/vase.obj", "LICENSE"):
            self.assertEqual((self.top / file).read_bytes(), (PROJECT / file).read_bytes())
        for page in [self.top / "README.md", *self.top.glob("docs/**/*.md")]:
            prose = re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
            for link in re.findall(r"\]\((?!\w+:|#)([^)#]+)", prose):
                self.assertTrue((page.parent / link).exists(), f"{page.name} links to {link}")

    def test_it_has_the_notice_of_each_library(self):
        notices = (self.top / "THIRD_PARTY_NOTICES.txt").read_text("utf-8")
        parts = re.split(r"\n={80}\n(\S+).*\n={80}\n", notices)
        texts = dict(zip(parts[1::2], parts[2::2]))
        pins = (PROJECT / "cmake/pinned/sources.txt").read_text().splitlines()
        for name in [line.split()[0] for line in pins if line[0] != "#"] + ["libc++", "Zig"]:
            self.assertGreater(len(texts[name]), 500, name)

    def test_its_program_needs_only_the_system(self):
        data = harness.program.file.read_bytes()
        if data.startswith(b"MZ"):
            libraries = list(windows_libraries(data))
            allowed = r"(api-ms-win-[\w-]+|advapi32|kernel32|ntdll|shell32|user32)\.dll"
        elif data.startswith(b"\x7fELF"):
            libraries = list(linux_libraries(data))
            allowed = r"(libc|libm|libdl|libpthread|ld-linux-x86-64)\.so\.\d"
            self.assertLessEqual(max(int(minor) for minor in re.findall(rb"\0GLIBC_2\.(\d+)", data)), 28)
        else:
            libraries = [name.decode() for name in re.findall(rb"[\w@/.+-]+\.dylib", data[:16384])]
            allowed = r"/usr/lib/libSystem\.B\.dylib"
        self.assertTrue(libraries)
        self.assertEqual([name for name in libraries if not re.fullmatch(allowed, name)], [])
