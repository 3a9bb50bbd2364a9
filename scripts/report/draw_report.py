"""The second half of `grayset report`: draws the report.json in a folder, and computes nothing."""
import sys

if __name__ == "__main__":
    try:
        import report_files
        print(report_files.write_all(sys.argv[1], only=sys.argv[2]))
    except ImportError as error:
        print(f"grayset: {sys.executable}: {error}: install python3-matplotlib and python3-jinja2,"
              " or name another Python in GRAYSET_PYTHON", file=sys.stderr)
        sys.exit(2)
    except (OSError, UserWarning) as error:
        print(f"grayset: {error}", file=sys.stderr)
        sys.exit(2)
