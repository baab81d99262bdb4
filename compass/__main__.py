"""`python -m compass`."""

from compass._cli import main

if __name__ == "__main__":
    main()
