"""Made-up scores, written as each framework's logger writes them."""

import json

MATRIX = [[0.6, 0.2, 0.1], [0.8, 0.9, 0.4], [0.5, 0.7, 0.9]]
LOWER = [[0.6], [0.8, 0.9], [0.5, 0.7, 0.9]]
GEM = (
    "0.1000 0.1000 0.1000\n|\n0.6000 0.2000 0.1000\n0.8000 0.9000 0.4000\n0.5000 0.7000 0.9000\n\n"
    "Final Accuracy: 0.7000\nBackward: -0.1000\nForward:  0.1333\n"
)
AVALANCHE_HEADER = "eval_exp,training_exp,eval_accuracy,eval_loss,forgetting\n"


def avalanche_rows(matrix, untrained=()):
    steps = [("None", untrained), *enumerate(matrix)]
    return "".join(f"{j},{i},{score:.4f},{1 - score:.4f},0\n" for i, row in steps for j, score in enumerate(row))


def avalanche_eval(row, stream="test"):
    lines = [f"\tTop1_Acc_Exp/eval_phase/{stream}_stream/Task000/Exp{j:03} = {x:.4f}\n" for j, x in enumerate(row)]
    return f"-- >> Start of eval phase << --\n{''.join(lines)}-- >> End of eval phase << --\n"


def avalanche_training(step, inside=""):
    start = f"-- >> Start of training phase << --\n-- Starting training on experience {step} from train stream --\n"
    return f"{start}{inside}Epoch 0 ended.\n-- >> End of training phase << --\n"


def avalanche_log(matrix):
    return "".join(avalanche_training(step) + avalanche_eval(row) for step, row in enumerate(matrix))


def avalanche_dict(matrix, untrained=()):
    logged = {"Loss_MB/train_phase/train_stream/Task000": ([1, 2], [0.5, 0.4])}
    for step, row in enumerate([untrained, *matrix]):
        for j, score in enumerate(row):
            moments, scores = logged.setdefault(f"Top1_Acc_Exp/eval_phase/test_stream/Task{j:03}/Exp{j:03}", ([], []))
            moments.append(37 * step)
            scores.append(score)
    return logged


def mammoth(matrix, seed=1, lr=0.1, more=""):
    cells = [
        f"'accuracy_{j}_task{i}': np.float64({100 * x:g})" for i, r in enumerate(matrix, 1) for j, x in enumerate(r, 1)
    ]
    return (
        f"{{'model': 'er', 'seed': {seed}, 'lr': {lr}, 'device': device(type='cuda', index={seed}), "
        f"'notes': \"it's {{a, b\", 'class_order': array([{seed}, 0]), 'accmean_task1': 60.0, "
        f"{', '.join(cells)}{more}}}\n"
    )


def pycil(init, increment, accuracies, seed=1):
    """`accuracies[t]` holds each class's accuracy after task t; the last has all classes."""
    lines = ["config: a.json", f"init_cls: {init}", f"increment: {increment}", f"seed: {seed}"]
    lines.append(str(list(range(len(accuracies[-1])))))
    known = 0
    for row in accuracies:
        groups = {f"{k:02}-{k + 9:02}": row[k : k + 10] for k in range(0, len(row) - 1, 10)}
        parts = {"total": row, **groups, "old": row[:known] or [0], "new": row[known:]}
        lines += ["All params: 100", f"Learning on {known}-{len(row)}"]
        lines.append(f"CNN: { {key: round(sum(part) / len(part), 2) for key, part in parts.items()} }")
        known = len(row)
    return "".join(f"2024-01-01 10:00:00,000 [trainer.py] => {line}\n" for line in lines)


WITH_BASELINE = {
    "gem": GEM,
    "avalanche csv": AVALANCHE_HEADER + avalanche_rows(MATRIX, [0.1] * 3),
    "avalanche log": avalanche_eval([0.1] * 3) + avalanche_log(MATRIX),
    "avalanche json": json.dumps(avalanche_dict(MATRIX, [0.1] * 3)),
}
