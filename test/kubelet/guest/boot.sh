# All that the guest runs. Its folder, /mnt, also holds the programs, the images and the kubeconfig.
set -eux
export PATH=/usr/sbin:/usr/bin:/mnt
cd /mnt

mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t cgroup2 cgroup2 /sys/fs/cgroup
mount -t tmpfs tmpfs /run
mount --make-rshared /
modprobe --all virtio_pci virtio_net overlay nf_conntrack

hostname guest
ip link set lo up
ip link set eth0 up
ip address add 10.0.0.2/24 dev eth0
ip route add default via 10.0.0.1
echo 1 >/proc/sys/net/ipv4/ip_forward
: >/etc/resolv.conf

containerd --config containerd.toml &
until ctr version; do sleep 1; done

kube-proxy --kubeconfig kubeconfig --cluster-cidr 10.1.0.0/24 &
kubelet --kubeconfig kubeconfig --config kubelet.yaml --node-ip 10.0.0.2 &
# The guest ends with the first of the three that does.
wait -n
