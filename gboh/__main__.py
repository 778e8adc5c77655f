"""The `gboh` program."""

import gc


def run() -> None:
    # Imports and searches make many objects and hardly any garbage, so collecting less saves a fifth of the time.
    gc.set_threshold(100_000)
    from gboh.cli import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
