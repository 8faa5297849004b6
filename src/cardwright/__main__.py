"""Where both `cardwright` and `python -m cardwright` begin."""


def main() -> None:
    """Nothing is imported above, so that an early Ctrl-C is caught too."""
    try:
        import gc

        gc.set_threshold(250_000)  # loading makes no garbage, and looking for it takes a tenth

        from cardwright.support.interrupts import heed_ctrl_c

        heed_ctrl_c()
        from cardwright import cli

        cli.main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
