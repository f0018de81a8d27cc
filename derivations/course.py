"""The whole course unit as one document: python derivations/course.py [course.pdf]"""

import chernoff
import decision_lists
import erm
import haussler
import mistakes
import rademacher
import slips
import srm
import threshold
import vc

import symbound as sb

topics = haussler, threshold, decision_lists, erm, chernoff, vc, rademacher, srm, mistakes, slips
notes = sb.Notes("PAC learning", *(topic.notes for topic in topics))

if __name__ == "__main__":
    sb.publish(notes)
