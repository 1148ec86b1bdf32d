# Nodes with H100 or H200 cards. Change the versions and folders of the externals to your cluster's.
spack:
  specs:
  - locus +cuda cuda_arch=90 +mpi +arrow +fortran +kernels
  packages:
    all:
      # The oldest processor that must run it. Without this, Spack builds for the login node's.
      require: target=x86_64_v3
    mpi:
      require: openmpi
    openmpi:
      buildable: false
      externals:
      - spec: openmpi@4.1.6 +cuda
        prefix: /opt/openmpi
    cuda:
      buildable: false
      externals:
      - spec: cuda@12.6.2
        prefix: /usr/local/cuda
