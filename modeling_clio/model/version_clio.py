"""The version of a model's folder. Raise it only with a migration, and a test that opens the earlier one."""

FORMAT_VERSION = 1


def check_format_version(version: object) -> None:
    if not isinstance(version, int) or version > FORMAT_VERSION:
        raise ValueError(
            f"it has format version {version}, and this release of CLIO opens up to {FORMAT_VERSION}; "
            "upgrade modeling-clio"
        )
