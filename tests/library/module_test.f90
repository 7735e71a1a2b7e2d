! The Fortran module, on all ranks. Each rank has 1000 points of -x'' = b, with x = 0 beyond the ends.
program module_test
  use, intrinsic :: iso_c_binding
  use flow3d
  use mpi
  implicit none
  integer, parameter :: own = 1000
  integer(c_int64_t), target :: offsets(own + 1), columns(3*own)
  real(c_double), target :: values(3*own)
  real(c_double) :: b(own, 2), x(own, 2), exact(own), z(own)
  type(flow3d_solver) :: solver
  type(flow3d_result) :: one
  type(flow3d_result), allocatable :: both(:)
  integer :: rank, ranks, n, row, i, j, k, status

  call MPI_Init(status)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, status)
  n = own*ranks
  k = 0
  do row = 1, own
    i = rank*own + row
    offsets(row) = k + 1
    do j = max(i - 1, 1), min(i + 1, n)
      k = k + 1
      columns(k) = j
      values(k) = merge(2, -1, i == j)
    end do
    exact(row) = i*(n + 1d0 - i)/2
  end do
  offsets(own + 1) = k + 1
  b(:, 1) = 1
  b(:, 2) = -3

  call solver%create(offsets, columns(:k), values(:k), MPI_COMM_WORLD, method='minres', status=status)
  call expect(status == flow3d_bad_input .and. index(flow3d_error(), "'minres'") > 0, 'a wrong name')
  call solver%create(offsets, columns(:k), values(:k), MPI_COMM_WORLD, 'kokkos', 'cg  ')
  call solver%set_near_null_space(b)
  call solver%setup()
  call solver%solve(b, x, results=both)
  call expect(all(both%converged == 1) .and. size(both) == 2, 'two results')
  call expect(all(abs(x(:, 1)/exact - 1) < 1d-6 .and. abs(x(:, 2)/exact + 3) < 1d-6), 'two solutions')
  call expect(index(solver%explanation(), 'cg with') > 0, 'the explanation')
  call expect(index(solver%warnings(), 'not used') > 0, 'the warnings')

  values(:k) = 2*values(:k)
  call solver%refresh()
  call solver%solve(b(:, 1), x(:, 1), flow3d_goal(max_iterations=1), one, status)
  call expect(status == flow3d_no_convergence .and. one%iterations == 1, 'the limit')
  call solver%solve(b(:, 1), x(:, 1), flow3d_goal(from_x=1))
  call expect(all(abs(x(:, 1)/exact - 0.5d0) < 1d-6), 'the refreshed solution')
  call solver%solve(b(:own - rank - 1, 1), x(:, 1), status=status)
  call expect(status == flow3d_bad_input .and. index(flow3d_error(), 'b has 999') > 0, 'a short b')
  call solver%apply(b(:, 1), z)
  call expect(all(z > 1), 'a cycle')
  call solver%destroy()
  call MPI_Finalize(status)

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what

    if (.not. holds) error stop 'wrong: '//what
  end subroutine

end program
