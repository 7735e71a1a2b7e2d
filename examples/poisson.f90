! -x'' = 1 on 1000 points, with x = 0 beyond both ends, on one rank.
! gfortran $(pkg-config --variable=fortran_module flow3d) poisson.f90 $(pkg-config --libs flow3d)
program poisson
  use flow3d
  implicit none
  integer, parameter :: n = 1000
  integer, target :: offsets(n + 1), columns(3*n - 2)
  double precision, target :: values(3*n - 2)
  double precision :: b(n) = 1, x(n)
  type(flow3d_solver) :: solver
  type(flow3d_result) :: result
  integer :: i, j, k

  k = 1
  do i = 1, n
    offsets(i) = k
    do j = max(i - 1, 1), min(i + 1, n)
      columns(k) = j
      values(k) = merge(2, -1, i == j)
      k = k + 1
    end do
  end do
  offsets(n + 1) = k

  call solver%create(offsets, columns, values)
  call solver%setup()
  call solver%solve(b, x, flow3d_goal(tolerance=1d-10), result)
  print '(a, i0, a, i0)', 'converged in ', result%iterations, ' iterations; x(1) = ', nint(x(1))
  call solver%destroy()
end program
