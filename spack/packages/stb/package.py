from spack.package import *


class Stb(Package):
    """Single-file libraries for C and C++. This only names a copy that is already there: declare it as an external."""

    homepage = "https://github.com/nothings/stb"
    has_code = False

    # stb has no releases, so the version is the date of the copy.
    version("2022.09.08")

    def install(self, spec: Spec, prefix: str) -> None:
        raise InstallError("stb must be declared as an external; see docs/clusters.md in locus, or ask for ~pictures")
