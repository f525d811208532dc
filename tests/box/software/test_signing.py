"""What head office may sign into a release."""

import pytest

from banwu.box.software.signing import sign_release
from banwu.errors import BanwuError
from tests.box.software.releases import build_deb


@pytest.mark.parametrize(
    ("packages", "complaint"),
    [
        ([("1.0", "libother")], "none of these packages is banwu"),
        ([("9.0.0",), ("9.0.1",)], "is the same package as"),
        ([("0.1.0",)], "from 0.2.0"),
        ([("9.0.0~rc1",)], "three numbers"),
        ([("9.0.0",), ("1.0", "libother", "riscv64")], "is for riscv64"),
    ],
)
def test_packages_that_no_box_could_install_are_not_signed(office, packages, complaint):
    debs = [build_deb(office.folder, *package) for package in packages]
    with pytest.raises(BanwuError, match=complaint):
        sign_release(debs, office.private, office.folder)


def test_a_file_that_is_no_package_is_named(office):
    with pytest.raises(BanwuError, match=r"office\.pub: is not a Debian package"):
        sign_release([office.pub], office.private, office.folder)
