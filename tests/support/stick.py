"""A USB stick, as lsblk and udisksctl show one."""

import json

from support.programs import stand_in


def plug_in_stick(folder, monkeypatch):
    """Returns the stick's folder. A file named `mounted` lies beside it while it is mounted."""
    (stick := folder / "stick").mkdir()
    for name, mountpoint in (("off.json", None), ("on.json", str(stick))):
        system = [_volume("sda1", "vfat", "/boot/firmware"), _volume("sda2", "ext4", "/")]
        disks = [{"tran": "usb", "children": volumes} for volumes in (system, [_volume("sdb1", "exfat", mountpoint)])]
        (folder / name).write_text(json.dumps({"blockdevices": disks}))
    stand_in(folder, monkeypatch, "lsblk", "if [ -e mounted ]; then cat on.json; else cat off.json; fi")
    mounting = 'case "$1 $4" in "mount /dev/sdb1") touch mounted;; "unmount /dev/sdb1") rm mounted;; *) exit 1;; esac'
    stand_in(folder, monkeypatch, "udisksctl", mounting)
    return stick


def _volume(name, file_system, mountpoint):
    return {"path": f"/dev/{name}", "fstype": file_system, "mountpoint": mountpoint}
