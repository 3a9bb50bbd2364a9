"""Finding, compiling and installing runtimes, against mock tools."""
import os
import shutil
import subprocess
import unittest

from support.program import SOURCE, ProgramTest

LAUNCHER = SOURCE / "src/peer/runtimes/grayset-peer"
INSTALLER = SOURCE / "scripts/install-peers"
UTILITIES = "bash cat cp dirname readlink flock mkdir mktemp mv realpath rm sha256sum sort".split()
MOCK_GO = """
case $1 in
  version) echo go version go{version} linux/amd64 ;;
  list) echo "${{BUILD_ID:-}}" ;;
  build) echo "$*" >>"$HOME/builds"; cp "$HOME/program" peer; [ -z "${{BROKEN:-}}" ] ;;
esac"""


class LauncherTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.home = self.folder / "a $(home) folder"
        self.path = self.home / "bin"
        self.path.mkdir(parents=True)
        for name in UTILITIES:
            (self.path / name).symlink_to(shutil.which(name))
        self.script(self.home / "program", 'echo "threads $GOMAXPROCS"')

    def script(self, path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def go(self, folder, version):
        return self.script(folder / "go", MOCK_GO.format(version=version))

    def start(self, *command, status=0, **variables):
        result = subprocess.run(command, text=True, capture_output=True, timeout=60,
                                env={"HOME": self.home, "PATH": self.path, **variables})
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout + result.stderr

    def race(self, *arguments, **variables):
        return self.start(LAUNCHER, "go", *arguments, GRAYSET_GRAPH=os.devnull,
                          GRAYSET_THREADS="3", **variables)

    def builds(self):
        return (self.home / "builds").read_text().splitlines()

    def test_a_missing_runtime_says_how_to_get_it(self):
        for peer in "go", "hotspot-parallel", "hotspot-g1-full", "ocaml":
            self.assertRegex(self.start(LAUNCHER, peer, status=2),
                             "not installed: run .*/install-peers")
        self.assertIn("libgc-dev", self.start(LAUNCHER, "boehm", status=2))

    def test_an_old_runtime_runs_only_when_chosen(self):
        old = self.go(self.path, "1.9.2")
        self.assertRegex(self.race(status=2),
                         "version 1.9.2, older than 1.26: run .*/install-peers")
        self.assertIn("go1.9.2", self.race("--with", old))

    def test_the_installed_folder_comes_before_path_and_can_be_moved(self):
        self.go(self.path, "1.26")
        self.assertIn("go1.26 ", self.race())
        self.go(self.home / ".local/share/grayset/runtimes/bin", "1.27")
        self.assertIn("go1.27 ", self.race())
        self.go(self.home / "elsewhere/bin", "1.100")
        self.assertIn("go1.100 ", self.race(GRAYSET_RUNTIMES=self.home / "elsewhere"))

    def test_the_recorded_runtime_does_not_name_the_home_folder(self):
        self.go(self.home / "go/bin", "1.26")
        self.assertIn("fact runtime ~/go/bin/go\n", self.race("--with", self.home / "go/bin/go"))

    def test_compiles_again_only_for_other_code_or_flags(self):
        self.go(self.path, "1.26")
        self.assertIn("threads 3", self.race())
        self.race()
        self.assertEqual(len(self.builds()), 1)
        self.race(BUILD_ID="patched")
        self.assertIn("-tags=mine", self.race("-tags=mine"))
        self.assertEqual(["-tags=mine" in build for build in self.builds()], [False, False, True])

    def test_a_failed_compilation_is_not_cached(self):
        self.go(self.path, "1.26")
        self.assertIn("cannot compile", self.race(BROKEN="1", status=2))
        self.race()
        self.assertEqual(len(self.builds()), 2)

    def test_the_installer_needs_a_package_manager(self):
        self.assertIn("micromamba, mamba or conda", self.start(INSTALLER, status=2))

    def test_one_missing_package_does_not_stop_the_others(self):
        self.script(self.path / "conda",
                    'echo "$*" >>"$HOME/builds"; case $* in *openjdk*) exit 1 ;; esac\n'
                    'mkdir -p "$5/conda-meta"')
        self.assertIn("could not install openjdk", self.start(INSTALLER, status=1))
        first, *_, last = self.builds()
        self.assertRegex(first, "^create .*/grayset/runtimes .*--channel conda-forge go-nocgo")
        self.assertRegex(last, " ocaml")


if __name__ == "__main__":
    unittest.main()
