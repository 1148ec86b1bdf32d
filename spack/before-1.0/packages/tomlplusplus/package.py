from spack.package import *


class Tomlplusplus(Package):
    """A TOML parser for C++. This only names a copy that is already there: declare it as an external."""

    homepage = "https://marzer.github.io/tomlplusplus/"
    has_code = False

    version("3.3.0")

    def install(self, spec: Spec, prefix: str) -> None:
        raise InstallError("before Spack 1.0, toml++ must be declared as an external; see docs/clusters.md in locus")
