"""Small reports with invented figures, in the layouts that the programs print."""

from datetime import datetime, timedelta

SUMMARY_HEADER = (
    "File name, Expose DP comm, Expose DP_EP comm, Expose TP comm, Expose_EP_comm, "
    "Expose_PP_comm, bubble time, total comp, total exposed comm, Total time\n"
)
TIMES = "fwd compute,wg compute,ig compute,fwd exposed comm,wg exposed comm,ig exposed comm"
WITH_BANDWIDTHS = ",".join(f"{phase} total comm,algbw,busbw" for phase in ("fwd", "wg", "ig"))
ANALYTICAL = f"""{SUMMARY_HEADER}\
tiny-, 30 (3.00%), 0 (0.00%), 170 (17.00%), 0 (0.00%), 0 (0.00%), 200 (20.00%), 600 (60.00%), \
200 (20.00%), 1000
layer_name,Analytical_test,{TIMES},{WITH_BANDWIDTHS}
block,Analytical_test,100,50,150,80,30,10,80,1.00,2.00,120,3.00,4.00,10,5.00,6.00
block,Analytical_test,200,0,100,80,0,0,80,7.50,8.25,0,-nan,0.00,0,inf,-nan
"""
NS3 = f"""{SUMMARY_HEADER}\
test1, 0 (0.00%), 0 (0.00%), 40 (40.30%), 0 (0.00%), 0 (0.00%), 9 (8.93%), 60 (59.70%), \
40 (40.30%), 101
layer_name,test1,{TIMES},{WITH_BANDWIDTHS},workload finished at
mlp,test1,60.250000,0.000000,0.000000,40.500000,0.000000,0.000000,40.500000,2.500000,4.375000,\
0.000000,-nan,0.000000,0.000000,-nan,0.000000,100.750000
SUM,test1,60.250000,0.000000,0.000000,40.500000,0.000000,0.000000,40.500000,NONE,NONE,0.000000,\
NONE,NONE,0.000000,NONE,NONE
total exposed comm,40.500000,total comp,60.250000,total time,100.750000
"""
ASTRA = f"""\
,,{TIMES},fwd total comm,wg total comm,ig total comm,workload finished at,total comp,\
total exposed comm,,,
conv,small,1.500000,2.000000,0.000000,0.000000,3.000000,0.000000,0.000000,12.000000,0.000000,\
10.500000,7.500000,3.000000,,,
,large,1.500000,2.000000,0.000000,0.000000,9.000000,0.000000,0.000000,18.000000,0.000000,\
16.500000,7.500000,9.000000,,,
fc,small,4.000000,0.000000,0.000000,0.000000,0.000000,0.000000,0.000000,0.000000,0.000000,\
10.500000,,,,,
,large,4.000000,0.000000,0.000000,0.000000,0.000000,0.000000,0.000000,0.000000,0.000000,\
16.500000,,,,,
,,,,,,,,,,,,,,,,
"""
DETAILED = """\
,,queuing delay phase 0,queuing delay phase 1,network delay phase 1,avg chunk delay dimension 1,,
conv,small,0.000000,2.500000,0.750000,6.250000,,
fc,small,1.000000,3.500000,0.250000,,,
,,,,,,,
"""
UTILIZATION = """\
 time (us) ,dim1 util,dim2 util,
10.000000,0.000000,100.000000,
20.000000,0.000000,50.500000,
30.000000,75.000000,0.000000,
40.000000,0.000000,25.000000,
,,
"""

_SPENT = (
    *(f"on {phase} compute" for phase in ("fwd pass", "weight grad", "input grad")),
    *(f"idle waiting for {phase} finish" for phase in ("fwd", "weight grad", "input grad")),
    *(f"on {phase} comm" for phase in ("fwd pass", "weight grad", "input grad")),
)


def printed_layer(name, collectives, cycles=(1000, 2000, 3000, 400, 500, 600, 700, 800, 900)):
    lines = [f"Layer id: {name}", f"Total collectives issued for this layer: {collectives}"]
    pairs = zip(_SPENT, cycles, strict=True)
    lines += [f"id: {name} ,Total cycles spent {what}: {count}" for what, count in pairs]
    return "\n".join(lines) + "\n"


FINISHED = "all passes finished at time: 7500, id of first layer: mlp\n"
NS3_STDOUT = "model_parallel_NPU_group is 2\n" + printed_layer("mlp", 3) + FINISHED
ANALYTICAL_STDOUT = "SimAI begin run Analytical\n" + printed_layer("mlp", 0) + FINISHED

PLACEMENT = """\
=============New sub-graph logs=============
NGTF_SUMMARY: Op_not_supported:  _Arg -> 1, Erf -> 1
NGTF_SUMMARY: Op_failed_confirmation: None
4->7: DEADNESS:0, STATICINPUT:0, PATHEXISTS:2
NGTF_SUMMARY: Summary of reasons why a pair of edge connected encapsulates did not merge
NGTF_SUMMARY: DEADNESS: 0, STATICINPUT: 0, PATHEXISTS: 2
NGTF_SUMMARY: Summary of reasons why a pair of edge connected clusters did not merge
NGTF_SUMMARY: NOTANOP: 3, UNSUPPORTED: 1, DEADNESS: 0, SAMECLUSTER: 1, PATHEXISTS: 2
NGTF_SUMMARY: Number of nodes in the graph: 7
NGTF_SUMMARY: Number of nodes marked for clustering: 4 (57% of total nodes)
NGTF_SUMMARY: Number of nodes assigned a cluster: 3 (42% of total nodes) \t (75% of nodes marked) \t
NGTF_SUMMARY: Number of ngraph clusters :2
NGTF_SUMMARY: Nodes per cluster: 1.5
NGTF_SUMMARY: Size of nGraph Cluster[4]:\t2
NGTF_SUMMARY: Size of nGraph Cluster[7]:\t1
NGTF_SUMMARY: Op_deassigned:  Neg -> 1
OP_placement:\tHost\t_SOURCE (NoOp)
OP_placement:\tHost\tinput (_Arg)
OP_placement:\tHost\tgelu/Erf (Erf)
OP_placement:\tHost\tflip (Neg)
OP_placement:\tnGraph[4]\tdense/w (Const)
OP_placement:\tnGraph[4]\tdense/dot (MatMul)
OP_placement:\tnGraph[7]\tout (Tanh)
NGTF_SUMMARY: Types of edges:: args: 1, both arg and retval: 2, total: 3
=============Ending sub-graph logs=============
"""

MIDNIGHT = datetime(2024, 3, 1)


def stamp(milliseconds):
    moment = MIDNIGHT + timedelta(milliseconds=milliseconds)
    return (
        f"{moment:%Y-%m-%d-%H:%M:%S}.{moment.microsecond // 1000:03}.{moment.microsecond % 1000:03}"
    )


def prefix(module="MD", pid=70, time=None, file="data_queue_op.cc", function="~DataQueueOp"):
    return (
        f"[INFO] {module}({pid},7f00aa,python):{time or stamp(9000)} [src/{file}:93] {function}] "
    )


def one_line(sent, starts, ends, pid=70):
    """A report from all starts and ends so far, in ms, of which each list keeps the last ten."""
    starts, ends = (", ".join(map(stamp, times[-10:])) for times in (starts, ends))
    return (
        f"{prefix(pid=pid)}preprocess_batch: {sent}; batch_queue: 0, 0, 0, 5; "
        f"push_start_time: {starts}; push_end_time: {ends}.\n"
    )


def block(sent, starts, ends, name="train"):
    """The same in the renamed block layout."""
    lines = [prefix(), f"channel_name: {name};", f"have_sent: {sent};"]
    lines += ["host_queue: 0, 0, 0, 5;", "device_queue: 0, 9;"]
    lines += ["      push_first_start_time -> push_first_end_time"]
    lines += [f"{stamp(starts[0])} -> {stamp(ends[0]) if ends else -1}"]
    lines += ["            push_start_time -> push_end_time"]
    for n in range(max(len(ends) - 10, 0), len(starts)):
        start = stamp(starts[n]) if n >= len(starts) - 10 else " " * 27
        lines.append(f"{start} -> {stamp(ends[n]) if n < len(ends) else ''}")
    return "\n".join([*lines, "For more details, see the FAQ.\n"])


def launch(name, time, file="subscalar_cpu_kernel.cc"):
    return f"{prefix('KERNEL', file=file, function='Launch')}{name}, used time: {time} us\n"


CHANNEL = one_line(3, [0, 100, 250], [40, 120, 310])
KERNELS = "".join(launch("SubscalarCPUKernel", time) for time in (90, 20, 30, 40))
EVERY_LAYOUT = {
    "analytical": ANALYTICAL,
    "ns-3": NS3,
    "astra-sim": ASTRA,
    "detailed": DETAILED,
    "utilization": UTILIZATION,
    "ns-3 stdout": NS3_STDOUT,
    "analytical stdout": ANALYTICAL_STDOUT,
    "placement": PLACEMENT,
    "one line": CHANNEL,
    "block": block(2, [0, 100, 250], [40, 120]),
    "kernels": KERNELS,
}
