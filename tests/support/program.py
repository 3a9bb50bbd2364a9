"""Runs the built program as a user would."""
import os
import pathlib
import subprocess
import tempfile
import unittest

GRAYSET = os.environ["GRAYSET"]
SOURCE = pathlib.Path(__file__).resolve().parents[2]
SAMPLES = pathlib.Path(os.environ["GRAYSET_SAMPLES"])


class ProgramTest(unittest.TestCase):
    """Gives each test an empty folder, and runs commands inside it."""

    program = GRAYSET

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def grayset(self, *arguments, status=0, **options):
        result = subprocess.run([self.program, *map(str, arguments)], cwd=self.folder, text=True,
                                capture_output=True, timeout=300, **options)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result
