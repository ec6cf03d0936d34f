"""Child processes, and the system's modules when several tasks use them."""

import json
import os
import random
import select
import shutil
import signal
from subprocess import PIPE

from probe import SECONDS, SYSTEM, TARGET, ProbeTest, in_namespace, main, only_on

IS_WINDOWS = SYSTEM == "windows"
KILLED = 1 if IS_WINDOWS else 128 + signal.SIGKILL
ARGUMENTS = ["", "two words", '"', "\\", "a b\\", '\\\\"', "\t\n\v", "é 日本語 😀", "*"]
ARGUMENTS += ["%PATH%", "$HOME", "& echo >made", "; echo >made", "^", "'"]


class Children(ProbeTest):
    def install(self, name):
        path = self.folder / (name + TARGET.suffix)
        path.parent.mkdir(exist_ok=True)
        shutil.copy(self.program, path)

    def write_script(self, name, text):
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(0o755)

    def run_child(self, *words, role="run", **options):
        return self.call(role, input=json.dumps(words).encode(), **options)

    def test_arguments_arrive_as_they_were_sent(self):
        generator = random.Random(1)
        mixes = (generator.choices('a é"\\\\', k=n % 9) for n in range(500))
        arguments = ARGUMENTS + ["".join(mix) for mix in mixes]
        self.install("a földer/it's 日本")
        printed = self.run_child("a földer/it's 日本", "arguments", *arguments)
        received, status = printed.split("\n", 1)
        self.assertEqual((json.loads(received), status), (arguments, "0\n"))

    def test_arguments_from_another_system(self):
        locale = os.environ | {"LC_ALL": "C.UTF-8"}
        printed = self.call("arguments", *ARGUMENTS, env=locale)
        self.assertEqual(json.loads(printed), ARGUMENTS)

    def test_search_looks_on_the_path_alone(self):
        for name in ["bin/tool", "bin/tool3.11", "here"]:
            self.install(name)
        (self.folder / "first/tool").mkdir(parents=True)
        folders = [str(self.folder / "first"), str(self.folder / "bin")]
        path = (
            {"WINEPATH": ";".join(folders)}
            if IS_WINDOWS
            else {"PATH": ":".join(folders)}
        )
        for name, status in [("tool", 7), ("tool3.11", 7), ("here", -1), ("./here", 7)]:
            printed = self.run_child(name, "exit", "7", env=os.environ | path)
            self.assertEqual(printed, f"{status}\n", name)

    def test_wide_exit_status(self):
        self.install("tool")
        expected = "70000\n" if IS_WINDOWS else f"{70000 % 256}\n"
        self.assertEqual(self.run_child("./tool", "exit", "70000"), expected)

    def test_exec(self):
        self.install("tool")
        printed = self.run_child(
            "./tool", "exit", "9", role="exec", status=0 if IS_WINDOWS else 9
        )
        self.assertEqual(printed, "")

    def test_no_shell_takes_a_script(self):
        names = ["a.bat", "b.CMD"] if IS_WINDOWS else ["script"]
        for name in names:
            self.write_script(name, "echo ran >made\n")
        if IS_WINDOWS:
            names += ["a.bat.", "a.bat . ", "a"]
        for name in names:
            for role in ["run", "exec"]:
                self.assertEqual(self.run_child(f"./{name}", role=role), "-1\n", name)
        self.assertFalse((self.folder / "made").exists())

    @only_on("linux")
    def test_failed_starts_leave_no_descriptor_open(self):
        self.write_script("junk", "not a program")
        printed = self.call("fail-often", "./junk", before=["prlimit", "--nofile=16"])
        self.assertEqual(printed, "true\n")

    def call_confined(self, role):
        """On Linux, even a faulty guard then reaches no process but the test's."""
        alone = [] if IS_WINDOWS else in_namespace("--pid", "--fork", "--mount-proc")
        return self.call(role, before=alone, start_new_session=True)

    def test_kill_after_the_id_went_to_another_child(self):
        printed = self.call_confined("kill-twice")
        self.assertEqual(printed, f"none 0 {KILLED}\n-1 -1 -1 0\n")

    def test_handle_that_is_no_child(self):
        printed = self.call_confined("kill-strangers")
        self.assertEqual(printed, "-1 -1 -1\n" * 5 + "0\n")

    def test_writing_to_a_child_that_has_ended(self):
        if not IS_WINDOWS:
            self.call("write-to-the-dead", status=-signal.SIGPIPE)
        printed = self.call("write-to-the-dead", restore_signals=False)
        self.assertEqual(printed, "0\n-1\n")

    def test_tasks_start_children_at_once(self):
        self.assertEqual(self.call("echo-from-tasks"), "true true true\n")

    def test_tasks_share_the_input(self):
        numbers = "".join(f"{number}\n" for number in range(60_000)).encode()
        printed = self.call("sum-from-tasks", input=numbers)
        self.assertEqual(printed, f"{sum(range(60_000))}\n")

    def test_polling_does_not_wait_for_a_task_that_reads(self):
        child = self.start("poll-beside-reader", stdin=PIPE, stdout=PIPE)
        self.assertTrue(select.select([child.stdout], [], [], SECONDS)[0])
        self.assertTrue(child.communicate(b"line\n", SECONDS)[0].endswith(b"\nline\n"))


if __name__ == "__main__":
    main()
