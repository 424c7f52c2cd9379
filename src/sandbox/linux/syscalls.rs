//! Which system calls a process may make, enforced by seccomp. Any other call fails with `EPERM`.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch, sock_filter,
};

/// The launcher replaces this with each test's own pid.
const OWN_PID: u32 = 0x7fff_fff1;

/// Memory, threads, clocks and open descriptors.
#[rustfmt::skip]
const BASIC: &[c_long] = &[
    SYS_read, SYS_write, SYS_writev, SYS_pread64, SYS_lseek, SYS_close, SYS_fstat,
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect,
    SYS_futex, SYS_rseq, SYS_set_robust_list, SYS_sched_yield, SYS_sched_getaffinity, SYS_getpid, SYS_gettid,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall,
    SYS_clock_gettime, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_getrandom,
    SYS_exit, SYS_exit_group,
];

/// What a whole program or an interpreter needs besides. Landlock decides which paths these calls may touch.
#[rustfmt::skip]
const PROGRAMS: &[c_long] = &[
    SYS_execve, SYS_set_tid_address, SYS_readv, SYS_dup, SYS_dup3, SYS_ppoll, SYS_pselect6,
    SYS_newfstatat, SYS_statx, SYS_readlinkat, SYS_faccessat, SYS_faccessat2, SYS_getdents64, SYS_getcwd,
    SYS_getrusage, SYS_times, SYS_clock_getres, SYS_uname, SYS_sysinfo, SYS_getcpu,
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    // An event loop. None of these reaches outside the process.
    SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_pipe2,
    // Timers. Not `timer_create`: it can send any signal, and so pass for a kill from outside.
    SYS_setitimer, SYS_getitimer, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_rt_sigpending,
];

/// For a process that has a folder to write to.
const WRITING: &[c_long] =
    &[SYS_pwrite64, SYS_ftruncate, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_copy_file_range, SYS_sendfile];

/// What a compiler needs besides all those.
const TOOLS: &[c_long] = &[SYS_mmap, SYS_madvise, SYS_fallocate, SYS_linkat, SYS_umask];

/// Older spellings of calls: for programs, for writing, and for starting a process.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const LEGACY: [&[c_long]; 3] = [
    &[SYS_arch_prctl, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_poll, SYS_select, SYS_dup2, SYS_time,
      SYS_epoll_wait, SYS_alarm, SYS_pause, SYS_pipe],
    &[SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat],
    &[SYS_vfork, SYS_fork],
];
/// `renameat`, which the libc crate does not name here.
#[cfg(target_arch = "aarch64")]
const LEGACY: [&[c_long]; 3] = [&[], &[38], &[]];
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const LEGACY: [&[c_long]; 3] = [&[]; 3];

/// Argument, mask, and the value that the masked argument must have.
type Test = (u8, u32, u32);
const WHOLE: u32 = u32::MAX;

/// `CLONE_VFORK` would make the caller wait in a state that counts as neither running nor asleep.
const THREADS_ONLY: (c_long, &[Test]) = (SYS_clone, &[(0, (CLONE_THREAD | CLONE_VFORK) as u32, CLONE_THREAD as u32)]);
const THREAD_NAME: (c_long, &[Test]) = (SYS_prctl, &[(0, WHOLE, PR_SET_NAME as u32)]);

pub fn status() -> Result<String, String> {
    architecture().map_err(|error| error.to_string())?;
    // SAFETY: the kernel refuses the null filter, with EFAULT if it supports filters at all.
    unsafe { prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER as c_ulong, 0usize) };
    match io::Error::last_os_error() {
        error if error.raw_os_error() == Some(EFAULT) => {
            Ok("no network, new processes, signals or changes to files".into())
        }
        error => Err(format!("this kernel does not offer filters ({error})")),
    }
}

const CHANGES: u32 = (O_ACCMODE | O_CREAT | O_TRUNC | O_PATH) as u32;

/// Where Landlock decides. Before its version 3, it lets `O_TRUNC` through unless the file is opened to write.
const ANY_OPEN: &[(c_long, &[Test])] = &[
    (SYS_openat, &[(2, (O_ACCMODE | O_TRUNC) as u32, O_RDONLY as u32)]),
    (SYS_openat, &[(2, O_ACCMODE as u32, O_WRONLY as u32)]),
    (SYS_openat, &[(2, O_ACCMODE as u32, O_RDWR as u32)]),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, &[(1, (O_ACCMODE | O_TRUNC) as u32, O_RDONLY as u32)]),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, &[(1, O_ACCMODE as u32, O_WRONLY as u32)]),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, &[(1, O_ACCMODE as u32, O_RDWR as u32)]),
];

/// A program may send itself these. None of them can be mistaken for a kill from outside.
const OWN_SIGNALS: [c_int; 6] = [SIGABRT, SIGALRM, SIGUSR1, SIGUSR2, SIGFPE, SIGSEGV];

// Java on AArch64 reads and sets the length of its own vector registers.
const PR_SVE_SET_VL: u32 = 50;
const PR_SVE_GET_VL: u32 = 51;

const EVERY_TEST: &[(c_long, &[Test])] = &[
    THREADS_ONLY,
    THREAD_NAME,
    // Shared memory could be held without counting as resident.
    (SYS_mmap, &[(3, MAP_SHARED as u32, 0)]),
    (SYS_madvise, &[(2, WHOLE, MADV_DONTNEED as u32)]),
];

/// Its own limits, and the flags of its descriptors. Other commands of `fcntl` could signal a process.
const EVERY_PROGRAM: &[(c_long, &[Test])] = &[
    (SYS_prlimit64, &[(0, WHOLE, 0)]),
    (SYS_prctl, &[(0, WHOLE, PR_SVE_GET_VL)]),
    (SYS_prctl, &[(0, WHOLE, PR_SVE_SET_VL)]),
    // A pair that is connected only to itself. Java needs one to open a file, and rustc to start its linker.
    (SYS_socketpair, &[(0, WHOLE, AF_UNIX as u32)]),
    (SYS_ioctl, &[(1, WHOLE, TCGETS as u32)]),
    (SYS_ioctl, &[(1, WHOLE, FIONBIO as u32)]),
    (SYS_ioctl, &[(1, WHOLE, FIONREAD as u32)]),
    (SYS_ioctl, &[(1, WHOLE, FIOCLEX as u32)]),
    (SYS_fcntl, &[(1, !3, 0)]),
    (SYS_fcntl, &[(1, WHOLE, F_SETFL as u32), (2, O_ASYNC as u32, 0)]),
    (SYS_fcntl, &[(1, WHOLE, F_DUPFD_CLOEXEC as u32)]),
];

pub fn for_library() -> io::Result<BpfProgram> {
    const LOADING_AND_ABORTING: &[(c_long, &[Test])] = &[
        (SYS_openat, &[(2, CHANGES, 0)]),
        (SYS_newfstatat, &[(3, WHOLE, AT_EMPTY_PATH as u32)]),
        (SYS_tgkill, &[(0, WHOLE, OWN_PID), (2, WHOLE, SIGABRT as u32)]),
    ];
    // Reading an argument first stops the kernel from trying the filter on every call's number as it is installed,
    // which takes longer than a small test.
    Ok([vec![load(FIRST_ARGUMENT)], compile(BASIC, &[EVERY_TEST, LOADING_AND_ABORTING].concat())?].concat())
}

pub fn for_program(may_write: bool) -> io::Result<BpfProgram> {
    // A shared view of a file that it can only read.
    let file_view: (c_long, &[Test]) = (SYS_mmap, &[(3, MAP_ANONYMOUS as u32, 0)]);
    let mut conditional = [EVERY_TEST, EVERY_PROGRAM, ANY_OPEN, &[file_view]].concat();
    let to_itself = |place| OWN_SIGNALS.map(|signal| [(0, WHOLE, OWN_PID), (place, WHOLE, signal as u32)]);
    let (by_kill, by_tgkill) = (to_itself(1), to_itself(2));
    conditional.extend(by_kill.iter().map(|tests| (SYS_kill, tests.as_slice())));
    conditional.extend(by_tgkill.iter().map(|tests| (SYS_tgkill, tests.as_slice())));
    let mut allowed = [BASIC, PROGRAMS, LEGACY[0]].concat();
    let mut first = Vec::from(ignore_new_limits());
    if may_write {
        allowed.extend([WRITING, LEGACY[1], &[SYS_fsync, SYS_fdatasync, SYS_chdir]].concat());
        first.extend(answer(SYS_fchmod, 0));
    }
    Ok([first, compile(&allowed, &conditional)?].concat())
}

pub fn for_tool(may_spawn: bool) -> io::Result<BpfProgram> {
    const NEW_NAMESPACES: u32 = (CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWPID | CLONE_PARENT) as u32;
    let mut allowed = [BASIC, PROGRAMS, WRITING, TOOLS, LEGACY[0], LEGACY[1]].concat();
    let mut conditional = [EVERY_PROGRAM, ANY_OPEN, &[THREADS_ONLY, THREAD_NAME]].concat();
    if may_spawn {
        allowed.extend([SYS_wait4, SYS_waitid, SYS_chdir, SYS_recvfrom].iter().chain(LEGACY[2]));
        conditional.push((SYS_clone, &[(0, NEW_NAMESPACES, 0)]));
    }
    // rustc sets its output's mode, but Landlock does not cover modes. So the call is only said to succeed.
    Ok(answer(SYS_fchmod, 0).into_iter().chain(compile(&allowed, &conditional)?).collect())
}

fn architecture() -> io::Result<TargetArch> {
    let name = std::env::consts::ARCH;
    name.try_into().map_err(|_| io::Error::other(format!("there is no filter for {name}")))
}

fn compile(allowed: &[c_long], conditional: &[(c_long, &[Test])]) -> io::Result<BpfProgram> {
    let architecture = architecture()?;
    let build = || -> Result<BpfProgram, BackendError> {
        let mut rules = BTreeMap::<_, Vec<_>>::new();
        for (call, tests) in conditional {
            let conditions = tests.iter().map(|&(argument, mask, value)| {
                let operator = if mask == WHOLE { SeccompCmpOp::Eq } else { SeccompCmpOp::MaskedEq(mask.into()) };
                SeccompCondition::new(argument, SeccompCmpArgLen::Dword, operator, value.into())
            });
            rules.entry(*call).or_default().push(SeccompRule::new(conditions.collect::<Result<_, _>>()?)?);
        }
        SeccompFilter::new(rules, SeccompAction::Errno(EPERM as u32), SeccompAction::Allow, architecture)?.try_into()
    };
    let mut with_conditions = build().map_err(io::Error::other)?;
    // Its last instruction refuses every call that it has no rule for.
    with_conditions.pop();
    // A filter cannot see `clone3`'s flags, and libc falls back on `clone` only after `ENOSYS`.
    Ok([answer(SYS_clone3, ENOSYS).into(), with_conditions, allow_only(allowed)?].concat())
}

/// One instruction for each call, where seccompiler takes five. The kernel compiles the filter anew for every test.
fn allow_only(calls: &[c_long]) -> io::Result<BpfProgram> {
    let count = u8::try_from(calls.len()).map_err(io::Error::other)?;
    let jumps = calls.iter().zip((1..=count).rev()).map(|(call, to_the_end)| skip_by(*call as u32, to_the_end, 0));
    Ok([load(CALL_NUMBER)].into_iter().chain(jumps).chain([give(EPERM), end_with(SECCOMP_RET_ALLOW)]).collect())
}

/// Instructions that answer one call with `errno`, without making it.
fn answer(call: c_long, errno: c_int) -> [sock_filter; 3] {
    [load(CALL_NUMBER), skip_by(call as u32, 0, 1), give(errno)]
}

/// A program's change to its own limits is only said to succeed. Contest code raises its stack limit by habit, and a
/// lowered CPU limit would end in a signal that passes for a kill from outside.
fn ignore_new_limits() -> [sock_filter; 7] {
    // The third argument points at the new limits, and is null when they are only read.
    let new_limits = FIRST_ARGUMENT + 2 * 8;
    [
        load(CALL_NUMBER),
        skip_by(SYS_prlimit64 as u32, 0, 5),
        load(new_limits),
        skip_by(0, 0, 2),
        load(new_limits + 4),
        skip_by(0, 1, 0),
        give(0),
    ]
}

// Offsets in `struct seccomp_data`.
const CALL_NUMBER: u32 = 0;
const FIRST_ARGUMENT: u32 = 16;

fn load(offset: u32) -> sock_filter {
    sock_filter { code: (BPF_LD | BPF_W | BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

/// Skips so many instructions, by whether what was loaded is `value`.
fn skip_by(value: u32, if_equal: u8, otherwise: u8) -> sock_filter {
    sock_filter { code: (BPF_JMP | BPF_JEQ | BPF_K) as u16, jt: if_equal, jf: otherwise, k: value }
}

fn give(errno: c_int) -> sock_filter {
    end_with(SECCOMP_RET_ERRNO | errno as u32)
}

fn end_with(action: u32) -> sock_filter {
    sock_filter { code: (BPF_RET | BPF_K) as u16, jt: 0, jf: 0, k: action }
}
