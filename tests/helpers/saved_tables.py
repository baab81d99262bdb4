"""One matrix, saved in the ways that people save tables."""

import io

FULL = [[60.5, 20, 10], [80, 90, 40], [50, 70, 90]]

CSV = "60.5,20,10\n80,90,40\n50,70,90\n"

NAMED = "T1,60.5,20,10\nT2,80,90,40\nT3,50,70,90\n"

GERMAN = "60,5;20;10\n80;90;40\n50;70;90\n"

SILENT = {
    "csv": CSV,
    "tabs": CSV.replace(",", "\t"),
    "blanks": CSV.replace(",", "   "),
    "comma and blank": CSV.replace(",", ", "),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "utf-16 without a mark": CSV.encode("utf-16-be"),
    "decimal commas": GERMAN,
    "decimal commas and blanks": GERMAN.replace(";", " "),
    "quoted decimal commas": '"60,5","20","10"\n"80","90","40"\n"50","70","90"',
    "sep line": "sep=;\n" + GERMAN,
    "percent": "60.5%,20%,10 %\n80%,90%,40%\n50%,70%,90%",
    "percent after bold": "**60.5**%,20%,10 %\n80%,**90%**,40%\n50%,70%,90%",
    "savetxt": "6.05e+01 2.0e+01 1.0e+01\n8.0e+01 9.0e+01 4.0e+01\n5.0e+01 7.0e+01 9.0e+01\n",
    "json": str(FULL),
}

SET_ASIDE = {
    "title": ("Results for seed 1\n\n" + CSV, "1 title line"),
    "title in Windows-1252": (("Größe – Übersicht\n" + CSV).encode("cp1252"), "1 title line"),
    "title with a number": ("Seed,1\nDate,2024-01-01\nT1,T2,T3\n" + CSV, "2 title lines"),
    "title above blanks": ("Accuracy of run 3 on 3 tasks\n" + CSV.replace(",", " "), "1 title line"),
    "comment": ("# lr = 0.1, 3 tasks\n" + CSV, "1 comment line"),
    "footer": (CSV + "Exported by hand\n", "the text in line 4"),
    "empty rows and columns": (",,,,\n,60.5,20,10,\n,,,,\n,80,90,40,\n,50,70,90,\n", "2 empty columns"),
    "header": ("MNIST,SVHN,CIFAR\n" + CSV, "the header (line 1)"),
    "numeric header": ("0,1,2\n" + CSV, "the header"),
    "pandas": (",0,1,2\n0,60.5,20,10\n1,80,90,40\n2,50,70,90\n", "the index (column 1)"),
    "pandas twice": (",Unnamed: 0,a,b,c\n0,0,60.5,20,10\n1,1,80,90,40\n2,2,50,70,90\n", "the index (column 2)"),
    "pandas printed": ("      0   1   2\n0  60.5  20  10\n1  80.0  90  40\n2  50.0  70  90\n", "the index"),
    "R": ('"V1" "V2" "V3"\n"1" 60.5 20 10\n"2" 80 90 40\n"3" 50 70 90\n', "the header"),
    "bare index": ("1,60.5,20,10\n2,80,90,40\n3,50,70,90\n", "the index"),
    "classes seen": (",10,20,30\n10,60.5,20,10\n20,80,90,40\n30,50,70,90\n", "the index"),
    "classes seen, printed": ("    10 20 30\n10 60.5 20 10\n20 80 90 40\n30 50 70 90\n", "the index"),
    "epochs": ("epoch,T1,T2,T3\n5,60.5,20,10\n10,80,90,40\n15,50,70,90\n", "the index"),
    "names with blanks": ("Task 1 Task 2 Task 3\nTask 1 60.5 20 10\nTask 2 80 90 40\nTask 3 50 70 90\n", "the index"),
    "step and tasks": ("step,task 1,task 2,task 3\n" + NAMED, "the header"),
    "average column": ("a,b,c,Avg.\n60.5,20,10,30.2\n80,90,40,70\n50,70,90,70\n", 'the column "Avg."'),
    "average row": (NAMED + "Mean,63.5,60,46.7\n", 'the row "Mean" (line 4)'),
    "remarks": ("T1,T2,T3,Notes\n60.5,20,10,ok\n80,90,40,\n50,70,90,ok\n", 'the column "Notes"'),
    "unnamed average column": ("60.5,20,10,30.17\n80,90,40,70\n50,70,90,70\n", "last column has no name"),
    "unnamed average row": (CSV + "63.5,60,46.67\n", "last row has no name"),
    "both unnamed": ("60.5,20,10,30.2\n80,90,40,70\n50,70,90,70\n63.5,60,46.7,56.7\n", "last row has no name"),
    "means in German": (
        "Nach;A1;A2;A3;Mittel\nA1;60,5;20;10;30,2\nA2;80;90;40;70\nA3;50;70;90;70\nMittel;63,5;60;46,7;56,7\n",
        'last row is named "Mittel" and holds the means',
    ),
    "means in Chinese, beside data sets": (
        ",usps,svhn,emnist,平均\nusps,60.5,20,10,30.2\nsvhn,80,90,40,70\nemnist,50,70,90,70\n平均,63.5,60,46.7,\n",
        "last column is named",
    ),
    "column of means": ("T1,T2,T3,ACC\n60.5,20,10,30.2\n80,90,40,70\n50,70,90,70\n", 'is named "ACC"'),
    "average on both edges": (
        ",T1,T2,T3,Avg. acc\nT1,60.5,20,10,1\nT2,80,90,40,2\nT3,50,70,90,3\nAvg. acc,1,2,3,4\n",
        'the row "Avg. acc"',
    ),
    "data sets on both edges": (
        ",acc_real,acc_art,acc_toy\nreal,60.5,20,10\nart,80,90,40\ntoy,50,70,90\n",
        "the index",
    ),
    "data sets with numbers": ("cifar10,cifar100,svhn\n" + CSV, "the header"),
    "index at the end": ("a,b,c,after\n60.5,20,10,a\n80,90,40,b\n50,70,90,c\n", 'the column "after"'),
    "a task that returns": (",usps,svhn,usps\nusps,60.5,20,10\nsvhn,80,90,40\nusps,50,70,90\n", "the index"),
    "a base task": (",Base,Novel 1,Novel 2\nBase,60.5,20,10\nS1,80,90,40\nS2,50,70,90\n", "the index"),
    "steps from 1, tasks from 0": (",0,1,2\n1,60.5,20,10\n2,80,90,40\n3,50,70,90\n", "the index"),
    "a subset of tasks": (",T1,T2,T4\nT1,60.5,20,10\nT2,80,90,40\nT4,50,70,90\n", "the index"),
    "markdown": (
        "## Scores\n\n| | A | B | C |\n|:--|--:|:-:|---|\n| A | **60.5** | 20 | 10 |\n| B | 80 | __90__ | *40* |\n"
        "| C | 50 | 70 | `90` |\n",
        "the header (line 3)",
    ),
    "json object": (f'{{"seed": 1, "acc": {FULL}}}', 'Set aside: "seed"'),
}


def saved(save, *arrays, **named):
    stream = io.BytesIO()
    save(stream, *arrays, **named)
    return stream.getvalue()
