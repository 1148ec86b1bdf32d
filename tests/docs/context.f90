! What the manual's Fortran blocks take as given.
module context
  use, intrinsic :: iso_c_binding
  use locus
  implicit none
  integer :: comm, first, slices
end module
