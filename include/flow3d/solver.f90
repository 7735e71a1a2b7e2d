! flow3d's sparse solver, for Fortran 2018. Compile this file with your program, since a module file
! suits only the compiler that wrote it. docs/bindings.md is its manual.
!
! Offsets and columns count from 1. A call that is given no status stops the program if it fails.

module flow3d
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: flow3d_solver, flow3d_goal, flow3d_result, flow3d_error, flow3d_uses_gpu

  integer, parameter, public :: flow3d_success = 0, flow3d_bug = 1, flow3d_bad_input = 2, &
                                flow3d_no_convergence = 3, flow3d_machine = 4, flow3d_stopped = 143

  ! These four are the structs of solver.h.
  type, bind(c) :: csr
    integer(c_int64_t) :: rows, entries
    type(c_ptr) :: offsets = c_null_ptr, columns = c_null_ptr, values = c_null_ptr
    type(c_ptr) :: offsets_64 = c_null_ptr, columns_64 = c_null_ptr
    integer(c_int) :: first_index = 1, on_device = 0
  end type

  type, bind(c) :: options
    type(c_ptr) :: backend, method, preconditioner
    integer(c_int) :: block_size = 0
  end type

  type, bind(c) :: flow3d_goal
    real(c_double) :: tolerance = 0, absolute_tolerance = 0
    integer(c_int) :: max_iterations = 0, from_x = 0, project = 0
    type(c_funptr) :: callback = c_null_funptr
    type(c_ptr) :: context = c_null_ptr
  end type

  type, bind(c) :: flow3d_result
    integer(c_int) :: converged = 0, iterations = 0
    real(c_double) :: residual = 1, initial_residual = 1
  end type

  type :: flow3d_solver
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure, private :: create_32, create_64, solve_one, solve_several
    generic :: create => create_32, create_64
    generic :: solve => solve_one, solve_several
    procedure :: set_near_null_space, setup, refresh, apply, explanation, warnings, destroy
  end type

  interface
    integer(c_int) function c_create(handle, A, chosen, comm) bind(c, name="flow3d_fortran_create")
      import
      type(c_ptr), intent(out) :: handle
      type(csr), intent(in) :: A
      type(options), intent(in) :: chosen
      integer(c_int), intent(in), optional :: comm
    end function

    integer(c_int) function c_near_null_space(handle, count, vectors, elements) &
      bind(c, name="flow3d_sized_near_null_space")
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: count
      real(c_double), intent(in) :: vectors(*)
      integer(c_int64_t), value :: elements
    end function

    integer(c_int) function c_setup(handle) bind(c, name="flow3d_setup")
      import
      type(c_ptr), value :: handle
    end function

    integer(c_int) function c_refresh(handle) bind(c, name="flow3d_refresh")
      import
      type(c_ptr), value :: handle
    end function

    integer(c_int) function c_solve(handle, count, b, b_size, x, x_size, goal, results) &
      bind(c, name="flow3d_sized_solve")
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: count
      real(c_double), intent(in) :: b(*)
      real(c_double), intent(inout) :: x(*)
      integer(c_int64_t), value :: b_size, x_size
      type(flow3d_goal), intent(in), optional :: goal
      type(flow3d_result), intent(inout) :: results(*)
    end function

    integer(c_int) function c_apply(handle, r, r_size, z, z_size, stream) &
      bind(c, name="flow3d_sized_apply")
      import
      type(c_ptr), value :: handle
      real(c_double), intent(in) :: r(*)
      real(c_double), intent(inout) :: z(*)
      integer(c_int64_t), value :: r_size, z_size
      type(c_ptr), intent(in), optional :: stream
    end function

    subroutine c_destroy(handle) bind(c, name="flow3d_destroy")
      import
      type(c_ptr), value :: handle
    end subroutine

    type(c_ptr) function c_explanation(handle) bind(c, name="flow3d_explanation")
      import
      type(c_ptr), value :: handle
    end function

    type(c_ptr) function c_warnings(handle) bind(c, name="flow3d_warnings")
      import
      type(c_ptr), value :: handle
    end function

    type(c_ptr) function c_error() bind(c, name="flow3d_error")
      import
    end function

    integer(c_int) function c_uses_gpu() bind(c, name="flow3d_uses_gpu")
      import
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  ! The solver keeps referring to the three arrays. As pointers, they cannot be temporary copies:
  ! the compiler takes only contiguous arrays with the attribute target or pointer.
  subroutine create_32(self, offsets, columns, values, comm, backend, method, preconditioner, &
                       block_size, on_device, status)
    class(flow3d_solver), intent(inout) :: self
    integer(c_int32_t), pointer, contiguous, intent(in) :: offsets(:), columns(:)
    real(c_double), pointer, contiguous, intent(in) :: values(:)
    integer, intent(in), optional :: comm, block_size
    character(*), intent(in), optional :: backend, method, preconditioner
    logical, intent(in), optional :: on_device
    integer, intent(out), optional :: status
    type(csr) :: A

    A = csr(max(size(offsets) - 1, 0), min(size(columns), size(values)), offsets=c_loc(offsets), &
            columns=c_loc(columns), values=c_loc(values))
    call report(create(self, A, comm, backend, method, preconditioner, block_size, on_device), status)
  end subroutine

  subroutine create_64(self, offsets, columns, values, comm, backend, method, preconditioner, &
                       block_size, on_device, status)
    class(flow3d_solver), intent(inout) :: self
    integer(c_int64_t), pointer, contiguous, intent(in) :: offsets(:), columns(:)
    real(c_double), pointer, contiguous, intent(in) :: values(:)
    integer, intent(in), optional :: comm, block_size
    character(*), intent(in), optional :: backend, method, preconditioner
    logical, intent(in), optional :: on_device
    integer, intent(out), optional :: status
    type(csr) :: A

    A = csr(max(size(offsets) - 1, 0), min(size(columns), size(values)), offsets_64=c_loc(offsets), &
            columns_64=c_loc(columns), values=c_loc(values))
    call report(create(self, A, comm, backend, method, preconditioner, block_size, on_device), status)
  end subroutine

  integer function create(self, A, comm, backend, method, preconditioner, block_size, on_device)
    class(flow3d_solver), intent(inout) :: self
    type(csr), intent(inout) :: A
    integer, intent(in), optional :: comm, block_size
    character(*), intent(in), optional :: backend, method, preconditioner
    logical, intent(in), optional :: on_device
    character(64, c_char), target :: names(3)
    type(options) :: chosen

    names = c_null_char
    if (present(backend)) names(1) = trim(backend)//c_null_char
    if (present(method)) names(2) = trim(method)//c_null_char
    if (present(preconditioner)) names(3) = trim(preconditioner)//c_null_char
    names(:) (64:64) = c_null_char
    chosen = options(c_loc(names(1) (1:1)), c_loc(names(2) (1:1)), c_loc(names(3) (1:1)))
    if (present(block_size)) chosen%block_size = block_size
    if (present(on_device)) A%on_device = merge(1, 0, on_device)
    call self%destroy()
    if (present(comm)) then
      create = c_create(self%handle, A, chosen, int(comm, c_int))
    else
      create = c_create(self%handle, A, chosen)
    end if
  end function

  ! Each column is a vector.
  subroutine set_near_null_space(self, vectors, status)
    class(flow3d_solver), intent(in) :: self
    real(c_double), intent(in) :: vectors(:, :)
    integer, intent(out), optional :: status

    call report(int(c_near_null_space(self%handle, size(vectors, 2, c_int), vectors, &
                                      size(vectors, kind=c_int64_t))), status)
  end subroutine

  subroutine setup(self, status)
    class(flow3d_solver), intent(in) :: self
    integer, intent(out), optional :: status

    call report(int(c_setup(self%handle)), status)
  end subroutine

  subroutine refresh(self, status)
    class(flow3d_solver), intent(in) :: self
    integer, intent(out), optional :: status

    call report(int(c_refresh(self%handle)), status)
  end subroutine

  subroutine solve_one(self, b, x, goal, result, status)
    class(flow3d_solver), intent(in) :: self
    real(c_double), contiguous, intent(in) :: b(:)
    real(c_double), contiguous, intent(inout) :: x(:)
    type(flow3d_goal), intent(in), optional :: goal
    type(flow3d_result), intent(out), optional :: result
    integer, intent(out), optional :: status
    type(flow3d_result) :: found(1)

    call report(int(c_solve(self%handle, 1_c_int, b, size(b, kind=c_int64_t), x, &
                            size(x, kind=c_int64_t), goal, found)), status)
    if (present(result)) result = found(1)
  end subroutine

  ! Each column of b is a right-hand side.
  subroutine solve_several(self, b, x, goal, results, status)
    class(flow3d_solver), intent(in) :: self
    real(c_double), contiguous, intent(in) :: b(:, :)
    real(c_double), contiguous, intent(inout) :: x(:, :)
    type(flow3d_goal), intent(in), optional :: goal
    type(flow3d_result), allocatable, intent(out), optional :: results(:)
    integer, intent(out), optional :: status
    type(flow3d_result) :: found(size(b, 2))

    call report(int(c_solve(self%handle, size(b, 2, c_int), b, size(b, kind=c_int64_t), x, &
                            size(x, kind=c_int64_t), goal, found)), status)
    if (present(results)) results = found
  end subroutine

  ! z = M^-1 r
  subroutine apply(self, r, z, stream, status)
    class(flow3d_solver), intent(in) :: self
    real(c_double), contiguous, intent(in) :: r(:)
    real(c_double), contiguous, intent(inout) :: z(:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status

    call report(int(c_apply(self%handle, r, size(r, kind=c_int64_t), z, size(z, kind=c_int64_t), &
                            stream)), status)
  end subroutine

  subroutine destroy(self)
    class(flow3d_solver), intent(inout) :: self

    call c_destroy(self%handle)
    self%handle = c_null_ptr
  end subroutine

  function explanation(self) result(text)
    class(flow3d_solver), intent(in) :: self
    character(:), allocatable :: text

    text = text_at(c_explanation(self%handle))
  end function

  function warnings(self) result(text)
    class(flow3d_solver), intent(in) :: self
    character(:), allocatable :: text

    text = text_at(c_warnings(self%handle))
  end function

  function flow3d_error() result(text)
    character(:), allocatable :: text

    text = text_at(c_error())
  end function

  logical function flow3d_uses_gpu()
    flow3d_uses_gpu = c_uses_gpu() /= 0
  end function

  function text_at(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)

    call c_f_pointer(address, letters, [strlen(address)])
    allocate (character(size(letters)) :: text)
    text = transfer(letters, text)
  end function

  subroutine report(outcome, status)
    use, intrinsic :: iso_fortran_env, only: error_unit
    integer, intent(in) :: outcome
    integer, intent(out), optional :: status

    if (present(status)) then
      status = outcome
    else if (outcome /= flow3d_success) then
      write (error_unit, '(2a)') 'error: ', flow3d_error()
      stop outcome
    end if
  end subroutine

end module
