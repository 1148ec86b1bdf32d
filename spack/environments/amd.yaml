# Nodes with MI250X cards. Change the versions and folders of the externals to your cluster's.
spack:
  specs:
  - locus +rocm amdgpu_target=gfx90a +mpi +arrow +fortran +kernels
  packages:
    all:
      # The oldest processor that must run it. Without this, Spack builds for the login node's.
      require: target=x86_64_v3
    mpi:
      require: mpich
    mpich:
      buildable: false
      externals:
      - spec: mpich@4.2.3
        prefix: /opt/mpich
    hip:
      buildable: false
      externals:
      - spec: hip@6.2.1
        prefix: /opt/rocm
    hsa-rocr-dev:
      buildable: false
      externals:
      - spec: hsa-rocr-dev@6.2.1
        prefix: /opt/rocm
    llvm-amdgpu:
      buildable: false
      externals:
      - spec: llvm-amdgpu@6.2.1
        prefix: /opt/rocm/llvm
    rocthrust:
      buildable: false
      externals:
      - spec: rocthrust@6.2.1
        prefix: /opt/rocm
