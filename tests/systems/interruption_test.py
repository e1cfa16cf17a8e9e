"""Ctrl-C ends any stage within a second, and leaves the folder as it was."""
import time

from harness import Workspace, endless, tumbling

BROKEN_CUBE = {"shape": {"box": [9, 9, 9]}, "fracture": {"pieces": 100000}}
HEAP = {"shape": {"sphere": 0.1}, "grid": {"count": [20, 40, 20], "spacing": [0.201, 0.201, 0.201]}}


class CtrlC(Workspace):
    def check(self, words, under_way=None):
        """Each command would go on for many seconds, so a moment later it is in its long stage."""
        before = self.tree()
        process = self.start(*words)
        if under_way:
            self.wait_until(lambda: any(self.here.glob(under_way)), process)
        else:
            process.stdin.write(b" " * 2**20)  # Far more than a pipe holds, so it has begun to read.
            process.stdin.flush()
        time.sleep(0.3)
        self.assertLess(self.interrupt(process), 1)
        self.assertEqual(self.tree(), before)

    def test_while_loading(self):
        self.check(["bake", "-"])

    def test_while_fracturing_beside_another_bake(self):
        self.write("a.json", endless())
        self.write("b.json", {"frames": 2, "bodies": [BROKEN_CUBE]})
        self.check(["bake", ".", "--threads", "2", "-o", "new/out"], "new/out/.a.staging")

    def test_in_one_long_step_over_an_earlier_bake(self):
        self.write("a.json", tumbling())
        self.expect(0, "bake", "a.json", "--preview")
        self.write("a.json", {"frames": 2, "fps": 0.1, "ground": {"height": -0.1}, "bodies": [HEAP]})
        self.check(["bake", "a.json"], "out/.a.staging")

    def test_with_a_scratch_file_open(self):
        self.write("a.json", {**endless(), "output": {"target": "unity", "format": "png8"}})
        self.check(["bake", "a.json"], "out/.a.staging")

    def test_while_writing_a_table(self):
        self.write("a.json", endless())
        self.check(["simulate", "a.json", "-o", "tables/a.csv"], "tables/.*")

    def test_while_waiting_for_a_lock_which_stays_with_its_holder(self):
        self.write("a.json", endless())
        holder = self.start("bake", "a.json")
        self.wait_until((self.here / "out/.a.staging").exists, holder)
        waiter = self.start("bake", "-", "--set", "name=a")
        waiter.stdin.write(b" " * 2**20 + (self.here / "a.json").read_bytes())
        waiter.stdin.close()
        time.sleep(0.3)
        self.assertLess(self.interrupt(waiter), 1)
        self.assertEqual(sorted(path.name for path in self.here.glob("out/*")), [".a.lock", ".a.staging"])
        self.interrupt(holder)
        self.assertEqual(list(self.tree()), ["a.json"])
