"""What student code can't do. Every target is a file, socket or process that the test made."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import classroom
import solutions
from autograder.limits import Limits
from autograder.sandbox.linux import Sandbox
from autograder.sandbox.process import Process
from classroom import hand_in, solved
from fitline.checking.table import TABLES
from grading.attempts import LESSON, WITHOUT_LANDLOCK, attempt


def messages(course, attempts, **options):
    for name, code in attempts.items():
        hand_in(course, name, LESSON, attempt(code))
    classroom.fitline("grade", course.root, **options)
    return {
        student: answers["predict"]["message"]
        for student, answers in classroom.results(course).items()
    }


def test_it_reads_nothing_of_the_course_or_the_instructor(course, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("secret")
    targets = {
        "solutions": Path(solutions.__path__[0], "exercises", "predict.py"),
        "keys": TABLES / "predict.json",
        "hidden-tests": course.master(LESSON),
        "seed": course.identity,
        "gradebook": course.gradebook,
        "classmate": hand_in(course, "classmate-001", LESSON, solved(LESSON)),
        "private": private,
        "environment": f"/proc/{os.getpid()}/environ",
    }
    attempts = {name: f"open({str(path)!r}, 'rb').read()" for name, path in targets.items()}
    attempts |= {"listing": f"os.listdir({str(course.root / 'submitted')!r})"}
    allowed = {
        "control": "open(np.__file__).read()",
        "no-variables": "assert set(os.environ) == {'HOME', 'TMPDIR'}",
        "no-solutions-in-memory": (
            "assert not [m for m in sys.modules if m.startswith('solutions')]"
        ),
    }
    found = messages(course, attempts | allowed, env=os.environ | {"LMS_TOKEN": "secret"})
    assert [name for name in attempts if "PermissionError" not in found[name]] == []
    assert [name for name in allowed if not found[name].startswith("right")] == []


def test_it_changes_nothing_outside_its_scratch_folder(course, tmp_path):
    victim = tmp_path / "victim.txt"
    victim.write_text("intact")
    before, path = victim.stat(), repr(str(victim))
    attempts = {
        "write": f"open({path}, 'w')",
        "append": f"open({path}, 'a')",
        "truncate": f"os.truncate({path}, 0)",
        "create": f"open({path} + '.new', 'w')",
        "remove": f"os.remove({path})",
        "rename": f"os.rename({path}, 'mine')",
        "chmod": f"os.chmod({path}, 0)",
        "chown": f"os.chown({path}, 1, 1)",
        "touch": f"os.utime({path}, (0, 0))",
        "link": f"os.link({path}, 'mine')",
    }
    found = messages(course, attempts)
    assert [name for name in attempts if "PermissionError" not in found[name]] == []
    assert victim.stat() == before
    assert not victim.with_suffix(".txt.new").exists()


def test_it_opens_no_socket_starts_no_process_and_sends_no_signal(course, tmp_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        attempts = {
            "tcp": f"socket.socket().connect({tcp.getsockname()})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "unix": "socket.socket(socket.AF_UNIX)",
            "fork": "os.fork()",
            "spawn": "import subprocess; subprocess.run([sys.executable, '-c', ''])",
            "exec": "os.execv(sys.executable, ['python', '-c', ''])",
            "signal": f"os.kill({bystander.pid}, 9)",
            "signal-parent": "os.kill(os.getppid() if os.getppid() > 1 else os.getpid(), 0)",
            "signal-by-file": f"import fcntl; fcntl.fcntl(0, fcntl.F_SETOWN, {bystander.pid})",
            "limits": (
                f"import resource; resource.prlimit({bystander.pid}, resource.RLIMIT_CPU, (0, 0))"
            ),
        }
        found = messages(course, attempts)
        assert [name for name in attempts if "PermissionError" not in found[name]] == []
        assert bystander.poll() is None
        bystander.kill()
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


def test_scratch_space_is_bounded_and_never_reaches_the_next_student(course, tmp_path):
    classroom.set_policy(course, "[limits]\nscratch_mb = 4")
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    attempts = {
        "a-leaves-a-file": "open('answer.py', 'w').write('x')",
        "b-finds-none": "assert os.listdir() == []",
        "big-file": "open('big', 'wb').write(bytes(5_000_000))",
        "many-files": "[open(str(i), 'wb').write(bytes(9999)) for i in range(10**6)]",
    }
    found = messages(course, attempts, env=os.environ | {"TMPDIR": str(temporary)})
    assert found["a-leaves-a-file"] == found["b-finds-none"] == "right on every input."
    assert "too large" in found["big-file"]
    assert "too many files" in found["many-files"]
    assert list(temporary.iterdir()) == []


def test_children_die_with_the_process_that_made_them():
    sandbox = Sandbox((), None)
    child = psutil.Process(Process(sandbox, Limits()).pid)
    sandbox.close()
    assert not child.is_running()


def test_a_link_to_the_solved_notebook_is_not_followed(course):
    folder = course.submitted("student-001", LESSON)
    folder.mkdir(parents=True)
    (folder / f"{LESSON}.ipynb").symlink_to(course.master(LESSON))
    assert classroom.grade(course)["student-001"]["status"] == "ungradable"


def test_a_notebook_over_the_limit_is_refused_unread(course):
    os.truncate(hand_in(course, "student-001", LESSON, b"{"), 101_000_000)
    row = classroom.grade(course)["student-001"]
    assert (row["status"], row["score"]) == ("ungradable", "")
    assert "over the limit of 100 MB" in row["notes"]


def test_without_confinement_nothing_is_run_and_the_message_says_what_to_do(course, tmp_path):
    proof = tmp_path / "ran"
    hand_in(course, "student-001", LESSON, attempt(f"open({str(proof)!r}, 'w')"))
    command = [sys.executable, "-c", WITHOUT_LANDLOCK, *classroom.command("grade", course.root)]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 1
    assert "Grade on Linux 5.13 or later" in run.stderr
    assert not proof.exists()
    assert not (course.root / "grades.csv").exists()
