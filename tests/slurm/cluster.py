"""A Slurm cluster of one node, with a configuration, state and munge key of its own."""

import contextlib
import os
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

# Tasks are small, so the node claims more processors than it may have and runs several at once.
CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
CredType=cred/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=localhost Default=YES State=UP
"""
PATIENCE = 300  # seconds; only a hang takes this long


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)


class Cluster:
    def __init__(self, folder):
        self.environment = {"SLURM_CONF": str(folder / "slurm.conf")}

    def run(self, *command):
        return subprocess.check_output(command, env=os.environ | self.environment, text=True)

    def tasks(self):
        """The state and wait status of each task of an array, by its `JOB_TASK`."""
        fields = "ArrayJobID,ArrayTaskID,State,exit_code"
        lines = self.run("squeue", "--noheader", "--array", "--states=all", "--Format", fields)
        rows = map(str.split, lines.splitlines())
        return {f"{job}_{task}": (state, int(status)) for job, task, state, status in rows}

    def cancel(self, task):
        self.run("scancel", task)

    def kill(self, task):
        """As a crash would. `scancel --signal=KILL` sends SIGTERM first."""
        job = self.run("squeue", "--noheader", "--jobs", task, "-o", "%A").strip()
        for line in self.run("scontrol", "listpids", job).splitlines()[1:]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(line.split()[0]), signal.SIGKILL)


@contextlib.contextmanager
def daemon(*command, **environment):
    with subprocess.Popen(command, env=os.environ | environment) as process:
        try:
            yield
        finally:
            process.terminate()


@contextlib.contextmanager
def running():
    # Slurm listens on every interface, so there must be none that leads elsewhere.
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run scripts/test-slurm"
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)  # munged refuses a socket that not everyone can reach
        (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder))
        (folder / "spool").mkdir()
        cluster = Cluster(folder)
        cluster.run("mungekey", "--create", f"--keyfile={folder}/munge.key")
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        munge = folder / "munge.socket"
        stack.enter_context(daemon("munged", "--foreground", f"--socket={munge}", *files))
        wait_until(munge.exists, "munged")
        for program in ("slurmctld", "slurmd"):
            stack.enter_context(daemon(program, "-D", **cluster.environment))
        wait_until(lambda: cluster.run("sinfo", "--noheader", "-o", "%T") == "idle\n", "the node")
        yield cluster
