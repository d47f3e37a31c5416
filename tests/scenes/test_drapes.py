import subprocess
import sys


def test_the_script_counts_clean_drapes_and_fails_unless_all_are(program, pytestconfig):
    root = pytestconfig.rootpath
    patterns = [root / "scenes/garments/dress.json", root / "scenes/garments/missing.json"]
    command = [sys.executable, root / "profiling/drapes.py", *patterns, "--resolution", "0.03", "--sateen", program]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.stdout.startswith("dress: clean")
    assert "1 of 2 clean" in done.stdout
    assert done.returncode == 1
