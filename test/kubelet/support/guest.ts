import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { binary } from "../../cluster/support/api-server.js";
import { ROOT } from "../../support/files.js";
import { startDaemon } from "./daemons.js";
import { NETWORK } from "./network.js";
import { prepared } from "./prepared.js";

// The kernel has NVMe built in, so it needs no initial RAM disk. A panic, as when the script fails, ends QEMU.
const KERNEL_LINE =
  `console=ttyS0 quiet panic=-1 mitigations=off root=/dev/nvme0n1 rw rootwait init=/bin/sh --
  -c "mount -t devtmpfs dev /dev; mount /dev/nvme0n2 /mnt && exec bash /mnt/boot.sh"`.replace(/\s+/g, " ");

/** The second disk holds all that differs from run to run, so the first can be kept. */
function makeDisk(kubeconfig) {
  const [folder, disk] = [prepared("disk"), prepared("disk.img")];
  cpSync(join(ROOT, "test/kubelet/guest"), folder, { recursive: true });
  for (const name of ["kubelet", "kube-proxy"])
    cpSync(binary(name), join(folder, name), { dereference: true });
  writeFileSync(join(folder, "kubeconfig"), JSON.stringify(kubeconfig));
  execFileSync("mke2fs", ["-q", "-t", "ext4", "-d", folder, disk, "2G"]);
  return disk;
}

/** Boots a node with one processor, which joins the cluster of `kubeconfig`. */
export function startGuest(kubeconfig) {
  const disks = [prepared("root.img"), makeDisk(kubeconfig)].flatMap((file, at) => [
    ["-drive", `id=disk${at},file=${file},format=raw,if=none,snapshot=on`],
    ["-device", `nvme-ns,drive=disk${at},nsid=${at + 1}`],
  ]);
  const args = [
    ["-nodefaults", "-no-reboot", "-display", "none", "-serial", "stdio", "-smp", "1", "-m", "4G"],
    process.env.KVM ? ["-accel", "kvm", "-cpu", "host"] : ["-accel", "tcg", "-cpu", "Nehalem"],
    ["-kernel", prepared("kernel"), "-append", KERNEL_LINE],
    ["-nic", `tap,ifname=${NETWORK.tap},script=no,downscript=no,model=virtio-net-pci`],
    ["-device", "nvme,serial=guest"],
    ...disks,
  ];
  startDaemon("qemu-system-x86_64", args.flat());
}
